"""What Li et al.'s two baselines share: delete markers, then look up the content by TF-IDF."""

from collections.abc import Callable, Sequence
from pathlib import Path

from tst.attributes.deletion import Deletion
from tst.attributes.retrieval.index import Index
from tst.attributes.retrieval.tfidf import TfidfEncoder
from tst.attributes.salience import SalienceDeleter
from tst.config import Settings
from tst.corpus.splits import read_tokenized_split
from tst.methods.interface import TRAINED
from tst.methods.job import TrainingJob
from tst.text.tokens import Words


def save_lookup(job: TrainingJob, is_candidate: Callable[[Deletion], bool]) -> None:
    deleter = SalienceDeleter.load(job.inputs["markers"])
    train = read_tokenized_split(job.inputs["tokens"], "train")
    divided = {style: deleter.delete(sentences, style) for style, sentences in train.items()}
    encoder = TfidfEncoder.fit([one.content for group in divided.values() for one in group])
    candidates = {style: list(filter(is_candidate, group)) for style, group in divided.items()}
    Index.build(encoder, candidates).save(job.out)
    deleter.save(job.out)


class Lookup:
    def __init__(self, folder: Path, settings: Settings) -> None:
        self._deleter = SalienceDeleter.load(folder / TRAINED)
        self._index = Index.load(folder / TRAINED)

    def rewrite(self, sentence: Deletion, neighbour: Deletion) -> Words:
        raise NotImplementedError

    def transfer(self, sentences: Sequence[Words], source: str | None, target: str) -> list[Words]:
        """A sentence whose content shares no word with any candidate is copied."""
        divided = self._deleter.delete(sentences, source)
        neighbours = self._index.nearest([one.content for one in divided], target)
        return [
            self.rewrite(one, found.sentence) if found and found.cosine > 0 else one.words
            for one, found in zip(divided, neighbours, strict=True)
        ]
