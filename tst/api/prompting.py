"""Rewrites texts with a chat model and no training, for `tst.prompt` and `tst prompt`."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, overload

from tst.api.model import check_strength, in_batches
from tst.chat.interface import Chat
from tst.chat.settings import ChatSettings
from tst.config import describe_unknown, parse, read_yaml
from tst.corpus.labelled import read_examples
from tst.errors import TstError
from tst.methods.interface import Rewrite
from tst.methods.prompted.briefs import Pair, brief_for, written_name
from tst.methods.prompted.declaration import PROMPTED, Prompting
from tst.methods.prompted.decoding import PromptedRewriter
from tst.storage.files import StrPath
from tst.tables.table import fold
from tst.training.hardware import Hardware, using
from tst.workflow.params import DEFAULTS

Examples = StrPath | Iterable[Sequence[str]]
MAX_STYLE_CHARACTERS = 500


class PromptedStyle:
    """A chat model that is ready to write one style."""

    def __init__(
        self,
        to: str,
        examples: Examples | None = None,
        llm: str | None = None,
        url: str | None = None,
        source: str | None = None,
        strength: float = 0.5,
        device: str = "auto",
    ) -> None:
        self._style, self._hardware = " ".join(str(to).split()), Hardware().on(device)
        if not 0 < len(self._style) <= MAX_STYLE_CHARACTERS:
            raise TstError(f"Name or describe the style in 1 to {MAX_STYLE_CHARACTERS} characters.")
        check_strength(strength)
        is_target = source is not None and fold(source) == fold(self._style)
        self._source, self._strength = self._style if is_target else source, strength
        pairs = [] if examples is None else _as_pairs(examples, self._style)
        brief = brief_for(self._style, written_name(self._style), pairs)
        given = read_yaml(DEFAULTS)["profiles"]["cpu"]["prompted"]["transfer"]
        given |= (PROMPTED.settings_up_to(strength) or [{}])[-1] | {"llm": llm, "url": url}
        settings = parse(Prompting, given, "")
        chat = _open(ChatSettings(llm=settings.llm, url=settings.url), self._hardware)
        self._rewriter = PromptedRewriter({self._style: brief}, settings, chat)

    def rewrite(self, texts: Iterable[str]) -> list[Rewrite]:
        """Return each text's rewrite, with its probability and status."""
        with using(self._hardware):
            return in_batches(
                texts,
                lambda batch: self._rewriter.rewrite(
                    batch, self._source, self._style, self._strength
                ),
            )


@overload
def prompt(texts: str, to: str, **options: Any) -> str: ...
@overload
def prompt(texts: Iterable[str], to: str, **options: Any) -> list[str]: ...
def prompt(texts: str | Iterable[str], to: str, **options: Any) -> str | list[str]:
    """Return a rewrite of each text in the style `to`, in order, or a string for a string.

    `to` is a name or a description. The options are `examples` (a table's path, or pairs of a
    source and its rewrite), `llm`, `url`, `source`, `strength` and `device`, as in `tst prompt`.
    A text that gets no sound rewrite comes back unchanged. The model stays loaded for later.
    """
    rewrites = PromptedStyle(to, **options).rewrite([texts] if isinstance(texts, str) else texts)
    return rewrites[0].text if isinstance(texts, str) else [one.text for one in rewrites]


def _as_pairs(examples: Examples, style: str) -> list[Pair]:
    """Of two columns that are not named for the style, the second holds the rewrites."""
    if isinstance(examples, str | os.PathLike):
        pairs = read_examples(Path(examples))
        headers = list(dict.fromkeys(name for pair in pairs for name in pair))
        if fold(style) not in headers and len(headers) > 2:
            raise TstError(f"{examples}: {describe_unknown('style', style, headers)}")
        column = fold(style) if fold(style) in headers else headers[1]
        rows = [
            (pair[name], pair[column])
            for pair in pairs
            if column in pair
            for name in pair
            if name != column
        ]
    else:
        listed = [tuple(row) if _is_row(row) else row for row in examples]
        rows = parse(list[tuple[str, str]], listed, "examples")
    return [{"": source, style: rewrite} for source, rewrite in rows]


def _is_row(row: object) -> bool:
    """A string would give its letters, and a mapping its keys."""
    return isinstance(row, Iterable) and not isinstance(row, str | Mapping)


@lru_cache(maxsize=1)
def _open(settings: ChatSettings, hardware: Hardware) -> Chat:
    with using(hardware):
        return settings.open()
