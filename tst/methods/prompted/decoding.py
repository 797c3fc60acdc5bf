"""Rewrites typed text with a prompted chat model."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

from tst.chat.interface import Chat
from tst.chat.settings import DEFAULT_LLM, ChatSettings
from tst.chat.transport import KEY_VARIABLE
from tst.methods.interface import TRAINED
from tst.methods.pieces import Choice, PieceRewriter, PieceSize, Verdict
from tst.methods.prompted.briefs import Brief, read_briefs
from tst.methods.prompted.declaration import Prompting
from tst.methods.prompted.judging import verdicts_on_sources
from tst.methods.prompted.prompting import URGINGS, Prompter
from tst.text.lexicon import Lexicon

_WORDS_PER_SENTENCE = 80
# Each alternative is pushed so much further from its source.
_BOLDER = 1.0
_log = logging.getLogger(__name__)


class PromptedRewriter(PieceRewriter):
    """Has a brief for each style that it can write."""

    def __init__(self, briefs: Mapping[str, Brief], settings: Prompting, chat: Chat) -> None:
        self._briefs, self._settings, self._chat = briefs, settings, chat
        self.configure(settings)

    def configure(self, settings: Prompting) -> None:
        keys = set(ChatSettings.model_fields)
        if settings.model_dump(include=keys) != self._settings.model_dump(include=keys):
            self._chat = settings.open()
        self._settings, count = settings, settings.sentences_at_once
        is_default = not settings.url and settings.llm in (None, DEFAULT_LLM)
        self.lexicon = Lexicon() if is_default else None
        self.piece_size = PieceSize(count, count * _WORDS_PER_SENTENCE)

    def judge(self, pieces: Sequence[str], target: str) -> Sequence[Verdict]:
        return verdicts_on_sources(self._chat, self._briefs[target], pieces)

    def choose(self, pieces: Sequence[str], target: str, keeps_names: bool) -> list[Choice]:
        prompter = Prompter(self._chat, self._briefs[target], keeps_names)
        return prompter.rewrite(pieces, self._settings.attempts, self._settings.sure)

    def can_judge(self, target: str) -> bool:
        return bool(self._briefs[target].checked_as)

    def offer(
        self, pieces: Sequence[str], target: str, keeps_names: bool, count: int
    ) -> list[list[Choice]]:
        prompter = Prompter(self._chat, self._briefs[target], keeps_names)
        # A server takes no boldness, so it would answer a further attempt as it did the last.
        attempts = min(count + 1, len(URGINGS)) if self._settings.url else count + 1
        tries = [prompter.attempt(pieces, n, _BOLDER * n) for n in range(attempts)]
        return [[found[i] for found in tries if i in found] for i in range(len(pieces))]


def load(folder: Path, settings: Prompting) -> PromptedRewriter:
    """Return the rewriter of a model folder, which holds examples and no weights."""
    if settings.url:
        # Whoever loads the folder may not be the one who named the address.
        _log.warning(f"This model sends texts, and any key in {KEY_VARIABLE}, to {settings.url}.")
    return PromptedRewriter(read_briefs(folder / TRAINED), settings, settings.open())
