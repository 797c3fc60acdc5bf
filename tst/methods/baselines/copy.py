"""Returns the input unchanged, as a baseline with perfect content and no transfer."""

from collections.abc import Sequence
from pathlib import Path

from tst.config import Settings
from tst.methods.words import WordRewriter
from tst.text.tokens import Words


class Copy(WordRewriter):
    def __init__(self, folder: Path, settings: Settings) -> None:
        """There is nothing to load."""

    def rewrite_words(
        self, sentences: Sequence[Words], source: str | None, target: str
    ) -> list[Words]:
        return list(sentences)
