"""Words to the language model's pieces, and the prompts built from them."""

from collections.abc import Iterable
from typing import Any

from tst.text.tokens import Words

_MARKERS = ("attributes", "content", "start", "end")


class Vocabulary:
    """Markers and style tokens are numbered after the pieces, so that no text can spell one."""

    def __init__(self, tokenizer: Any, piece_count: int, styles: list[str]) -> None:
        self.tokenizer = tokenizer
        self.piece_count = piece_count
        self.added_count = len(_MARKERS) + len(styles)
        self.attributes, self.content, self.start, self.end = (
            piece_count + i for i in range(len(_MARKERS))
        )
        self._style_ids = {s: piece_count + len(_MARKERS) + i for i, s in enumerate(styles)}
        self._pieces_of: dict[str, list[int]] = {}

    def encode(self, words: Iterable[str]) -> list[int]:
        """Each word is encoded alone, so it has the same pieces in the prompt and the output."""
        ids = []
        for word in words:
            if word not in self._pieces_of:
                self._pieces_of[word] = self.tokenizer.encode(f" {word}", add_special_tokens=False)
            ids += self._pieces_of[word]
        return ids

    def blind_prompt(self, style: str, content: Words) -> list[int]:
        return [self._style_ids[style], self.content, *self.encode(content), self.start]

    def guided_prompt(self, attributes: Words, content: Words) -> list[int]:
        attribute_ids, content_ids = self.encode(attributes), self.encode(content)
        return [self.attributes, *attribute_ids, self.content, *content_ids, self.start]
