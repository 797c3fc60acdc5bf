"""Defines what the methods need of a chat model, wherever it runs."""

from collections.abc import Sequence
from typing import Protocol

# `role` is system, user or assistant, and `content` is the text.
Message = dict[str, str]
# If so many questions at once all go unanswered, the fault is not in the texts.
SIZEABLE_CALL = 8


class Chat(Protocol):
    """Many questions share one `start`: an instruction, and examples as earlier turns."""

    @property
    def identity(self) -> list[str]:
        """All that its answers depend on, besides what it is asked."""

    def reply(
        self,
        start: Sequence[Message],
        questions: Sequence[str],
        opening: str = "",
        boldness: float = 0.0,
        lead: str = "",
    ) -> list[str]:
        """Return the likeliest reply to each question, without the `opening` that it begins with.

        A reply is empty if the model refused, or ran on far past the question's length.
        `boldness` is taken off the logit of a token that goes on copying the question. `lead` is
        how the reply goes on after the opening. Only a local model can be held to these three.
        """

    def choose(
        self, start: Sequence[Message], questions: Sequence[str], answers: Sequence[str]
    ) -> list[list[float]]:
        """Return the probability of each of the one-word `answers` to each question.

        A row sums to 1. It is even if the model gave none of them.
        """


def turn(role: str, content: str) -> Message:
    return {"role": role, "content": content}
