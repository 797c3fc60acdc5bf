"""Li et al.'s two baselines. Both delete a sentence's markers and look its content up by TF-IDF.

`retrieve-only` returns the sentence that it finds. `template` takes only its markers.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

from tst.attributes.deletion import Deletion
from tst.attributes.retrieval import Index, TfidfEncoder
from tst.attributes.salience import SalienceDeleter
from tst.config import Settings
from tst.corpus.splits import read_tokenized_split
from tst.methods.interface import TRAINED, TrainingJob
from tst.methods.words import WordRewriter
from tst.text.tokens import Words

_MIN_CONTENT_WORDS = 5


def save_lookup(job: TrainingJob, is_candidate: Callable[[Deletion], bool]) -> None:
    deleter = SalienceDeleter.load(job.inputs["markers"])
    train = read_tokenized_split(job.inputs["tokens"], "train")
    divided = {style: deleter.delete(sentences, style) for style, sentences in train.items()}
    encoder = TfidfEncoder.fit([one.content for group in divided.values() for one in group])
    candidates = {style: list(filter(is_candidate, group)) for style, group in divided.items()}
    Index.build(encoder, candidates).save(job.out)
    deleter.save(job.out)


class Lookup(WordRewriter):
    def __init__(self, folder: Path, settings: Settings) -> None:
        self._deleter = SalienceDeleter.load(folder / TRAINED)
        self._index = Index.load(folder / TRAINED)

    def rewrite(self, sentence: Deletion, neighbour: Deletion) -> Words:
        raise NotImplementedError

    def rewrite_words(
        self, sentences: Sequence[Words], source: str | None, target: str
    ) -> list[Words]:
        """A sentence whose content shares no word with any candidate is copied."""
        divided = self._deleter.delete(sentences, source)
        neighbours = self._index.nearest([one.content for one in divided], target)
        return [
            self.rewrite(one, found.sentence) if found and found.cosine > 0 else one.words
            for one, found in zip(divided, neighbours, strict=True)
        ]


def train_retrieve_only(job: TrainingJob) -> None:
    save_lookup(job, is_candidate=lambda sentence: True)


class RetrieveOnly(Lookup):
    def rewrite(self, sentence: Deletion, neighbour: Deletion) -> Words:
        return neighbour.words


def train_template(job: TrainingJob) -> None:
    save_lookup(job, is_candidate)


def is_candidate(sentence: Deletion) -> bool:
    attributes = sentence.attributes
    return (
        bool(attributes) and "." not in attributes and len(sentence.content) >= _MIN_CONTENT_WORDS
    )


def fill_slots(sentence: Deletion, neighbour: Deletion) -> Words:
    """Fill left to right. Unfilled slots vanish; surplus spans precede the final punctuation."""
    spans = [neighbour.words[slot] for slot in neighbour.slots]
    filled: Words = []
    position = 0
    for slot in sentence.slots:
        filled += sentence.words[position : slot.start] + (spans.pop(0) if spans else [])
        position = slot.stop
    filled += sentence.words[position:]
    end = len(filled)
    while end and set(filled[end - 1]) <= set(".!?"):
        end -= 1
    return filled[:end] + [word for span in spans for word in span] + filled[end:]


class Template(Lookup):
    def rewrite(self, sentence: Deletion, neighbour: Deletion) -> Words:
        return fill_slots(sentence, neighbour)
