"""Rewrites texts with a chat model and no training, for `tst.prompt` and `tst prompt`."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import Any, overload

from tst.api.requests import Rewriting, check_estimate, make_request, rewrite_all
from tst.chat.interface import Chat
from tst.chat.settings import ChatSettings
from tst.config import describe_unknown, parse, read_yaml
from tst.corpus.labelled import read_examples
from tst.errors import TstError
from tst.methods.prompted.briefs import Pair, brief_for, written_name
from tst.methods.prompted.declaration import PROMPTED, Prompting
from tst.methods.prompted.decoding import PromptedRewriter
from tst.methods.typed import Outcome
from tst.storage.files import StrPath
from tst.tables.table import fold
from tst.tables.user_file import FileOptions
from tst.training.hardware import Hardware, using
from tst.workflow.params import DEFAULTS

Examples = StrPath | Iterable[Sequence[str]]
MAX_STYLE_CHARACTERS = 500


class PromptedStyle:
    """One style, and the chat model that is to write it."""

    def __init__(
        self,
        to: str,
        examples: Examples | None = None,
        llm: str | None = None,
        url: str | None = None,
        source: str | None = None,
        device: str = "auto",
        encoding: str | None = None,
        **options: Any,
    ) -> None:
        self._style, self._hardware = " ".join(str(to).split()), Hardware().on(device)
        if not 0 < len(self._style) <= MAX_STYLE_CHARACTERS:
            raise TstError(f"Name or describe the style in 1 to {MAX_STYLE_CHARACTERS} characters.")
        is_target = source is not None and fold(source) == fold(self._style)
        origin = self._style if is_target else source
        self._request = make_request(self._style, origin, **options)
        pairs = [] if examples is None else _as_pairs(examples, self._style, encoding)
        self._brief = brief_for(self._style, written_name(self._style), pairs)
        check_estimate(self._request, bool(self._brief.checked_as))
        given = read_yaml(DEFAULTS)["profiles"]["cpu"]["prompted"]["transfer"]
        levels = PROMPTED.settings_up_to(self._request.strength)
        given |= (levels or [{}])[-1] | {"llm": llm, "url": url}
        self._settings = parse(Prompting, given, "")
        # All that a rewrite depends on, besides its text.
        self.identity = [asdict(self._request), self._brief.model_dump(), given]

    def open(self) -> Rewriting:
        """Return what rewrites a batch of texts."""
        chat = _open(ChatSettings(llm=self._settings.llm, url=self._settings.url), self._hardware)
        rewriter = PromptedRewriter({self._style: self._brief}, self._settings, chat)

        def rewrite(texts: list[str]) -> list[Outcome]:
            with using(self._hardware):
                return rewriter.rewrite(texts, self._request)

        return Rewriting(rewrite)


@overload
def prompt(texts: str, to: str, **options: Any) -> str: ...
@overload
def prompt(texts: Iterable[str], to: str, **options: Any) -> list[str]: ...
def prompt(texts: str | Iterable[str], to: str, **options: Any) -> str | list[str]:
    """Return a rewrite of each text in the style `to`, in order, or a string for a string.

    `to` is a name or a description. The options are `examples` (a table's path, or pairs of a
    source and its rewrite), `llm`, `url`, `source`, `strength`, `keep`, `protect`, `min_quality`,
    `encoding` and `device`, as in `tst prompt`. A text that gets no sound rewrite comes back
    unchanged. The model stays loaded for later.
    """
    rewrites = rewrite_all(texts, PromptedStyle(to, **options).open().rewrite)
    return rewrites[0].text if isinstance(texts, str) else [one.text for one in rewrites]


def _as_pairs(examples: Examples, style: str, encoding: str | None) -> list[Pair]:
    """Of two columns that are not named for the style, the second holds the rewrites."""
    if isinstance(examples, str | os.PathLike):
        pairs = read_examples(Path(examples), FileOptions(encoding, are_shared=True))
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
