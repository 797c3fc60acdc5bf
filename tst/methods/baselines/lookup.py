"""Builds and runs the two retrieval baselines of Li et al. (2018).

Both delete a sentence's style markers, and look its content up by TF-IDF among the target style's
sentences. `retrieve-only` returns the sentence that it finds. `template` takes only its markers.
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


def train_retrieve_only(job: TrainingJob) -> None:
    """Save an index of every training sentence."""
    save_lookup(job, is_candidate=lambda sentence: True)


def train_template(job: TrainingJob) -> None:
    """Save an index of the training sentences whose markers can fill a template."""
    save_lookup(job, is_candidate)


def is_candidate(sentence: Deletion) -> bool:
    """Tell whether a sentence has markers, with no full stop among them, and enough content."""
    attributes = sentence.attributes
    return (
        bool(attributes) and "." not in attributes and len(sentence.content) >= _MIN_CONTENT_WORDS
    )


def save_lookup(job: TrainingJob, is_candidate: Callable[[Deletion], bool]) -> None:
    """Save in `job.out` the markers, and an index of the sentences that `is_candidate` accepts."""
    deleter = SalienceDeleter.load(job.inputs["markers"])
    train = read_tokenized_split(job.inputs["tokens"], "train")
    divided = {style: deleter.delete(sentences, style) for style, sentences in train.items()}
    encoder = TfidfEncoder.fit([one.content for group in divided.values() for one in group])
    candidates = {style: list(filter(is_candidate, group)) for style, group in divided.items()}
    Index.build(encoder, candidates).save(job.out)
    deleter.save(job.out)


class Lookup(WordRewriter):
    """The base of both baselines. It finds each sentence's neighbour in the target style."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        self._deleter = SalienceDeleter.load(folder / TRAINED)
        self._index = Index.load(folder / TRAINED)

    def rewrite(self, sentence: Deletion, neighbour: Deletion) -> Words:
        """Return the rewrite of `sentence`, given the target-style sentence nearest in content."""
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


class RetrieveOnly(Lookup):
    """Returns the neighbour as it is."""

    def rewrite(self, sentence: Deletion, neighbour: Deletion) -> Words:
        return neighbour.words


class Template(Lookup):
    """Returns the source with its neighbour's markers in place of its own."""

    def rewrite(self, sentence: Deletion, neighbour: Deletion) -> Words:
        return fill_slots(sentence, neighbour)


def fill_slots(sentence: Deletion, neighbour: Deletion) -> Words:
    """Return `sentence` with its markers replaced, left to right, by those of `neighbour`.

    Unfilled slots vanish, and surplus spans precede the final punctuation.
    """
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
