"""Asks a chat model on any server that speaks OpenAI's chat completions API."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from multiprocessing.pool import ThreadPool
from threading import Event
from typing import Any, NamedTuple

from tst.chat.interface import SIZEABLE_CALL, Message
from tst.chat.transport import CancelledError, RejectedError, Server, check_url, quote
from tst.errors import TstError

THINKING_TOKENS = 4096

# Servers share no code for "this text is too long or not allowed", so their words must do.
_ABOUT_THE_TEXT = re.compile(
    r"context.(length|size|window)|content.?(filter|policy|management)|invalid_prompt"
    r"|(prompt|input) (is too long|has \d+ tokens)|output limit was reached",
    re.IGNORECASE,
)
_REJECTED = "the server rejected the texts"
_THINKING = re.compile(r"\A\s*<think>.*?(</think>|\Z)", re.DOTALL)

_log = logging.getLogger(__name__)


class _Reply(NamedTuple):
    text: str = ""
    flaw: str = ""
    needs_room: bool = False


class ServerChat:
    """A `Chat` that sends up to `concurrency` requests at a time, to `url` and nowhere else.

    `timeout` is how many seconds the server may stay silent. Making one sends no request.
    """

    def __init__(
        self, url: str, model: str | None, concurrency: int = 4, timeout: float = 120.0
    ) -> None:
        self._server = Server(check_url(url), timeout)
        self._named = model
        self._concurrency = concurrency
        # What this model needs is learnt from its responses: names of models date quickly.
        self._limit_name = "max_tokens"
        self._sampling = {"temperature": 0}
        self._room_to_think = 0
        self._has_warned = False

    @cached_property
    def model(self) -> str:
        """The model that was named, or else the only one that the server lists."""
        if self._named:
            return self._named
        try:
            body = self._server.request("models", None, Event())
        except RejectedError as error:
            raise TstError(str(error)) from None
        names: list[str] = self._server.parse(
            body, lambda listing: [str(one["id"]) for one in listing["data"] or []]
        )
        if len(names) != 1:
            some = quote(", ".join(names[:5])) + (", ..." if len(names) > 5 else "")
            listed = f"{len(names)} models ({some})" if names else "no models"
            raise TstError(f"{self._server.url} lists {listed}. Name one with --llm.")
        return names[0]

    @property
    def identity(self) -> list[str]:
        return [self._server.url, self.model]

    def reply(
        self,
        start: Sequence[Message],
        questions: Sequence[str],
        opening: str = "",
        boldness: float = 0.0,
        lead: str = "",
    ) -> list[str]:
        """Return the reply to each question, in order: empty if it was refused or cut off."""
        # Bytes follow tokens more evenly across scripts than characters or words do.
        limits = [64 + len(question.encode(errors="replace")) // 2 for question in questions]
        replies = self._ask_all(start, questions, limits)
        # Room to think is also room to run on, which the limit then does not stop.
        texts = [
            "" if reply.flaw or len(reply.text) > 6 * limit else reply.text
            for reply, limit in zip(replies, limits, strict=True)
        ]
        self._warn_if_all_empty(texts, replies)
        return [text.removeprefix(opening).lstrip() for text in texts]

    def choose(
        self, start: Sequence[Message], questions: Sequence[str], answers: Sequence[str]
    ) -> list[list[float]]:
        """Return for each question 1 for the answer given, or even shares if there was none."""
        # A reply that was cut off still counts, since the answer comes before its reasons.
        replies = self._ask_all(start, questions, [16] * len(questions))
        self._warn_if_all_empty([reply.text for reply in replies], replies)
        return [_match(reply.text, answers) for reply in replies]

    def _ask_all(
        self, start: Sequence[Message], questions: Sequence[str], limits: Sequence[int]
    ) -> list[_Reply]:
        if not questions:
            return []
        model, stop = self.model, Event()

        def ask(index: int) -> tuple[int, _Reply]:
            messages = [*start, {"role": "user", "content": questions[index]}]
            try:
                return index, self._ask({"model": model, "messages": messages}, limits[index], stop)
            except CancelledError:
                return index, _Reply()
            except Exception:
                stop.set()
                raise

        # Unlike an executor's, this pool's threads are not waited for after a fault or Ctrl-C.
        with ThreadPool(min(self._concurrency, len(questions))) as pool:
            try:
                replies = dict(pool.imap_unordered(ask, range(len(questions))))
            finally:
                stop.set()
        return [replies[index] for index in range(len(questions))]

    def _ask(self, request: dict[str, Any], limit: int, stop: Event) -> _Reply:
        # Each of the three reasons to ask again holds at most once.
        while True:
            limit_name, room = self._limit_name, self._room_to_think
            sent = {**request, **self._sampling, limit_name: limit + room}
            try:
                body = self._server.request("chat/completions", sent, stop)
            except RejectedError as error:
                if (found := _ABOUT_THE_TEXT.search(error.body)) or error.status == 413:
                    # The rest of the body may quote the text, which must stay out of logs.
                    return _Reply(flaw=f"{_REJECTED} ({found[0] if found else 'too large'})")
                if "max_tokens" in sent and "max_completion_tokens" in error.body:
                    self._room_to_think, self._limit_name = THINKING_TOKENS, "max_completion_tokens"
                elif "temperature" in sent and "temperature" in error.body:
                    self._sampling = {}
                else:
                    raise TstError(str(error)) from None
                continue
            reply: _Reply = self._server.parse(body, _read_reply)
            if room or not reply.needs_room:
                return reply
            self._room_to_think = THINKING_TOKENS

    def _warn_if_all_empty(self, texts: Sequence[str], replies: Sequence[_Reply]) -> None:
        is_rejected = any(one.flaw.startswith(_REJECTED) for one in replies)
        if (len(texts) >= SIZEABLE_CALL or is_rejected) and not any(texts) and not self._has_warned:
            self._has_warned = True
            flaws = Counter(one.flaw or "the model wrote far too much" for one in replies)
            cause = flaws.most_common(1)[0][0]
            _log.warning(
                "None of %d replies is usable: %s. Try another model with --llm.", len(texts), cause
            )


def _read_reply(response: Any) -> _Reply:
    choice = response["choices"][0]
    ending = choice.get("finish_reason")
    if ending == "content_filter" or choice["message"].get("refusal"):
        return _Reply(flaw="the model or its content filter refused")
    message = choice["message"]
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part["type"] == "text")
    text, blocks = _THINKING.subn("", content)
    text = text.strip()
    if ending != "length":
        return _Reply(text, "" if text else "the model wrote nothing")
    # Some servers hide the thinking, and then only the lack of any text shows it.
    if blocks or message.get("reasoning_content") or message.get("reasoning") or not text:
        return _Reply(text, "the model spent its token limit on thinking", needs_room=True)
    return _Reply(text, "the model ran on to the token limit")


def _match(reply: str, answers: Sequence[str]) -> list[float]:
    def plain(text: str) -> str:
        return " ".join(re.findall(r"[^\W_]+", text.casefold()))

    names = [plain(answer) for answer in answers]
    # The longest first, to find "non-toxic" whole. "Not toxic" and "isn't toxic" name nothing.
    pattern = rf"\b(?:({'|'.join(sorted(names, key=len, reverse=True))})|(?:not|non|t) \w+)\b"
    for part in (re.split(r"[.,\n]", reply)[0], reply):
        if len(given := set(re.findall(pattern, plain(part))) - {""}) == 1:
            shares = [name in given for name in names]
            return [share / sum(shares) for share in shares]
    return [1 / len(answers)] * len(answers)
