"""Defines what the methods need of a chat model, wherever it runs."""

from collections.abc import Sequence
from typing import Protocol

# `role` is system, user or assistant, and `content` is the text.
Message = dict[str, str]


class Chat(Protocol):
    """Many questions share one `start`: an instruction, and examples as earlier turns."""

    def reply(self, start: Sequence[Message], questions: Sequence[str]) -> list[str]:
        """Return the likeliest reply to each question, in order.

        A reply is empty if the model refused, or ran on far past the question's length.
        """

    def choose(
        self, start: Sequence[Message], questions: Sequence[str], answers: Sequence[str]
    ) -> list[list[float]]:
        """Return the probability of each of the one-word `answers` to each question.

        A row sums to 1. It is even if the model gave none of them.
        """
