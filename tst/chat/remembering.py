"""Keeps a chat model's answers in the user's cache, so that no question is put to it twice."""

import time
from collections.abc import Callable, Sequence
from typing import Any

from tst.chat.interface import SIZEABLE_CALL, Chat, Message
from tst.storage.cache import remembered


class RememberingChat:
    """A `Chat` whose answers are kept by model, prompt and question, as each call ends."""

    def __init__(self, chat: Chat) -> None:
        self._chat = chat
        # What the answers so far took to make, and the part of that which was spent just now.
        self.seconds = self.new_seconds = 0.0

    @property
    def identity(self) -> list[str]:
        return self._chat.identity

    def reply(
        self,
        start: Sequence[Message],
        questions: Sequence[str],
        opening: str = "",
        boldness: float = 0.0,
        lead: str = "",
    ) -> list[str]:
        prompt = [list(start), opening, boldness, lead]
        return self._ask(
            prompt, questions, lambda new: self._chat.reply(start, new, opening, boldness, lead)
        )

    def choose(
        self, start: Sequence[Message], questions: Sequence[str], answers: Sequence[str]
    ) -> list[list[float]]:
        prompt = [list(start), list(answers)]
        return self._ask(prompt, questions, lambda new: self._chat.choose(start, new, answers))

    def _ask(
        self, prompt: object, questions: Sequence[str], ask: Callable[[list[str]], Sequence[Any]]
    ) -> list[Any]:
        def timed(new: list[str]) -> list[list[Any]]:
            began = time.monotonic()
            answers = ask(new)
            self.new_seconds += (seconds := time.monotonic() - began)
            return [[answer, seconds / len(new)] for answer in answers]

        kept = remembered([self.identity, prompt], questions, timed, "replies", _are_answers)
        self.seconds += sum(seconds for _, seconds in kept)
        return [answer for answer, _ in kept]


def _are_answers(kept: list[list[Any]]) -> bool:
    """Many empty replies or even chances at once are a server's fault, which may be mended."""
    has_answer = any(one if isinstance(one, str) else max(one) > min(one) for one, _ in kept)
    return has_answer or len(kept) < SIZEABLE_CALL
