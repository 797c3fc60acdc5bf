"""The input, unchanged: perfect content and no transfer."""

from collections.abc import Sequence
from pathlib import Path

from tst.config import Settings
from tst.methods.job import TrainingJob
from tst.text.tokens import Words


def train(job: TrainingJob) -> None:
    """There is nothing to learn or save."""


class Copy:
    def __init__(self, folder: Path, settings: Settings) -> None:
        """There is nothing to load."""

    def transfer(self, sentences: Sequence[Words], source: str | None, target: str) -> list[Words]:
        return list(sentences)
