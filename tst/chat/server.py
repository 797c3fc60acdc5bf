"""Asks a chat model on any server that speaks OpenAI's chat completions API."""

import ipaddress
import json
import logging
import os
import re
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from functools import cached_property
from multiprocessing.pool import ThreadPool
from threading import Event, Lock
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import requests
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential
from urllib3.exceptions import MaxRetryError

from tst.chat.interface import Message
from tst.errors import TstError

KEY_VARIABLE = "TST_API_KEY"
ATTEMPTS = 5
FIRST_WAIT_SECONDS = 1.0
LONGEST_WAIT_SECONDS = 300
CONNECT_SECONDS = 10.0
MAX_RESPONSE_BYTES = 8_000_000
THINKING_TOKENS = 4096
SIZEABLE_CALL = 8

# Servers share no code for "this text is too long or not allowed", so their words must do.
_ABOUT_THE_TEXT = re.compile(
    r"context.(length|size|window)|content.?(filter|policy|management)|invalid_prompt"
    r"|(prompt|input) (is too long|has \d+ tokens)|output limit was reached",
    re.IGNORECASE,
)
_THINKING = re.compile(r"\A\s*<think>.*?(</think>|\Z)", re.DOTALL)
_CHECK_OPTIONS = "Check the path in --url, and the model's name in --llm."

_log = logging.getLogger(__name__)


def check_url(url: str) -> str:
    """Return `url` without spaces or a last slash, or raise a ValueError that does not quote it."""
    url = url.strip().rstrip("/")
    if re.search(r"[@?#]", url):
        raise ValueError(
            "the URL is saved with the settings, so it cannot hold a user, a password or a query: "
            f"put a key in {KEY_VARIABLE}"
        )
    with suppress(ValueError):
        parts = urlsplit(url)
        # A malformed host or port raises here, and not in the middle of a request.
        host = (parts.hostname or "").encode("idna")
        is_whole = host and parts.port != 0 and not re.search(r"[\s\\]", url)
        if parts.scheme in ("http", "https") and is_whole:
            return url
    raise ValueError("the URL must be http or https with a host, like http://127.0.0.1:8080/v1")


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
        self._server = _Server(check_url(url), timeout)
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
        except _RejectedError as error:
            raise TstError(str(error)) from None
        names: list[str] = self._server.parse(
            body, lambda listing: [str(one["id"]) for one in listing["data"] or []]
        )
        if len(names) != 1:
            some = _quote(", ".join(names[:5])) + (", ..." if len(names) > 5 else "")
            listed = f"{len(names)} models ({some})" if names else "no models"
            raise TstError(f"{self._server.url} lists {listed}. Name one with --llm.")
        return names[0]

    def reply(self, start: Sequence[Message], questions: Sequence[str]) -> list[str]:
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
        return texts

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
            except _CancelledError:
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
            except _RejectedError as error:
                if error.status == 413 or _ABOUT_THE_TEXT.search(error.body):
                    return _Reply(flaw=f"the server rejected the texts ({_quote(error.body)})")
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
        if len(texts) >= SIZEABLE_CALL and not any(texts) and not self._has_warned:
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


class _CancelledError(Exception):
    """The call that this request belongs to has ended."""


class _PassingError(Exception):
    """A fault that is worth another try."""


class _RejectedError(Exception):
    """The server objects to what the request holds. `body` may echo the key."""

    def __init__(self, message: str, status: int, body: str) -> None:
        super().__init__(message)
        self.status, self.body = status, body


class _Server:
    """Carries requests to one address, tries them again, and words what goes wrong."""

    def __init__(self, url: str, timeout: float) -> None:
        parts = urlsplit(url)
        self.url = url.removesuffix("/chat/completions") if parts.path else f"{url}/v1"
        self._timeouts = (min(CONNECT_SECONDS, timeout), timeout)
        is_local = _is_loopback(parts.hostname or "")
        self._proxies = dict.fromkeys(("http", "https", "all") if is_local else (), "")
        self._must_warn = parts.scheme == "http" and not is_local
        self._resume_at = 0.0
        self._lock = Lock()

    def request(self, path: str, payload: dict[str, Any] | None, stop: Event) -> str:
        """Post `payload` to `path`, or get `path` if there is none, and return the body."""
        retrying = Retrying(
            retry=retry_if_exception_type(_PassingError),
            stop=stop_after_attempt(ATTEMPTS),
            wait=wait_exponential(multiplier=FIRST_WAIT_SECONDS),
            reraise=True,
        )
        try:
            return retrying(self._try, path, payload, stop)
        except _PassingError as error:
            raise TstError(
                f"{self.url} failed {ATTEMPTS} times: {error}. Check the server, or try later."
            ) from None

    def parse(self, body: str, read: Callable[[Any], Any]) -> Any:
        """Return what `read` makes of the JSON in `body`."""
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return read(json.loads(body))
        raise TstError(
            f"{self.url} did not answer with the JSON of OpenAI's API ({_quote(body)}). "
            + _CHECK_OPTIONS
        )

    def _try(self, path: str, payload: dict[str, Any] | None, stop: Event) -> str:
        while (pause := self._resume_at - time.monotonic()) > 0 and not stop.wait(pause):
            pass
        if stop.is_set():
            raise _CancelledError
        try:
            response, body = self._send(path, payload)
        except requests.RequestException as error:
            # Only the kind of fault is told: the library's own words may quote a header.
            if isinstance(error, requests.Timeout):
                raise _PassingError("it did not answer in time") from None
            cause = error.args[0] if error.args else None
            if isinstance(cause, MaxRetryError) or isinstance(error, ValueError):
                reason = getattr(cause, "reason", error)
                kind = getattr(reason.__cause__, "strerror", None) or type(reason).__name__
                raise TstError(
                    f"Cannot connect to {self.url} ({kind}). Check that the server is running, "
                    "and the scheme, host and port in --url."
                ) from None
            raise _PassingError("the connection broke off or stalled") from None
        status = response.status_code
        if status < 300:
            return body
        # A 401 tends to repeat the key, masked in ways that cannot be foreseen.
        fault = f"HTTP {status}" + (f" ({_quote(body)})" if body and status != 401 else "")
        if status in (408, 429) or status >= 500:
            self._pause_all(_seconds_asked(response.headers.get("Retry-After", "")), fault)
            raise _PassingError(fault)
        remedy = _CHECK_OPTIONS
        if status in (401, 402, 403):
            state = "The key was not accepted" if _key() else "No key was sent"
            remedy = f"{state}: set {KEY_VARIABLE} to one that may use this model."
        message = f"{self.url}/{path} answered {fault}. {remedy}"
        if status in (400, 413, 422):
            raise _RejectedError(message, status, body)
        raise TstError(message)

    def _send(self, path: str, payload: dict[str, Any] | None) -> tuple[requests.Response, str]:
        with requests.request(
            "POST" if payload else "GET",
            f"{self.url}/{path}",
            json=payload,
            # Given even when there is no key, or else requests would send what ~/.netrc holds.
            auth=self._authorise,
            proxies=dict(self._proxies),
            timeout=self._timeouts,
            # With allow_redirects=False, requests would still read a redirect's body, however long.
            hooks={"response": self._refuse_redirect},
            stream=True,
        ) as response:
            body = bytearray()
            for chunk in response.iter_content(65536):
                body += chunk
                if len(body) > MAX_RESPONSE_BYTES:
                    raise TstError(f"{self.url} sent far too much for a reply. {_CHECK_OPTIONS}")
        return response, body.decode("utf-8-sig", errors="replace")

    def _authorise(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if key := _key():
            if not (key.isascii() and key.isprintable()):
                raise TstError(f"{KEY_VARIABLE} holds a line break or odd character. Set it again.")
            with self._lock:
                if self._must_warn:
                    self._must_warn = False
                    _log.warning("%s goes to %s unencrypted. Prefer https.", KEY_VARIABLE, self.url)
            request.headers["Authorization"] = f"Bearer {key}"
        return request

    def _refuse_redirect(self, response: requests.Response, **_: Any) -> None:
        if response.is_redirect:
            response.close()
            target = _quote(response.headers["Location"].partition("?")[0])
            raise TstError(
                f"{self.url} redirects to {target}. Texts go only to the address in --url, so "
                "give that one if you trust it."
            )

    def _pause_all(self, seconds: float, fault: str) -> None:
        if seconds > LONGEST_WAIT_SECONDS:
            raise TstError(
                f"{self.url} answered {fault}, and asks to wait {seconds / 60:.0f} minutes. "
                "Try again then, or check the account's limits."
            )
        if seconds >= 10:
            _log.info("Waiting %.0f s, as %s asks.", seconds, self.url)
        with self._lock:
            self._resume_at = max(self._resume_at, time.monotonic() + seconds)


def _key() -> str:
    return os.environ.get(KEY_VARIABLE, "").strip()


def _quote(said: str) -> str:
    """Return the start of a server's words, on one line and without any part of the key."""
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        error = json.loads(said)["error"]
        said = str(error["message"] if isinstance(error, dict) else error)
    words = "".join(c if c.isprintable() else " " for c in said[:2000]).split()
    key = _key()
    # By pieces, since an echo may be shortened, masked or escaped.
    pieces = {part[i : i + 6] for part in key.split() for i in range(max(1, len(part) - 5))}
    return " ".join("[key]" if any(p in word for p in pieces) else word for word in words)[:300]


def _seconds_asked(retry_after: str) -> float:
    if re.fullmatch(r"\d+(\.\d+)?", retry_after.strip()):
        return float(retry_after)
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(retry_after):
            return mktime_tz(date) - time.time()
    return 0.0


def _is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    # Servers print 0.0.0.0 as their address, and it leads to this machine too.
    return address.is_loopback or address.is_unspecified
