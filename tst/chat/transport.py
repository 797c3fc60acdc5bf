"""Carries requests to the one server that a user named, and keeps their key out of all else."""

import ipaddress
import json
import logging
import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from threading import Event, Lock
from typing import Any
from urllib.parse import urlsplit

import requests
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential
from urllib3.exceptions import MaxRetryError

from tst.errors import TstError

KEY_VARIABLE = "TST_API_KEY"
ATTEMPTS = 5
FIRST_WAIT_SECONDS = 1.0
LONGEST_WAIT_SECONDS = 300
CONNECT_SECONDS = 10.0
MAX_RESPONSE_BYTES = 8_000_000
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


class CancelledError(Exception):
    """The call that this request belongs to has ended."""


class _PassingError(Exception):
    """A fault that is worth another try."""


class RejectedError(Exception):
    """The server objects to what the request holds. `body` may echo the key."""

    def __init__(self, message: str, status: int, body: str) -> None:
        super().__init__(message)
        self.status, self.body = status, body


class Server:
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
            f"{self.url} did not answer with the JSON of OpenAI's API ({quote(body)}). "
            + _CHECK_OPTIONS
        )

    def _try(self, path: str, payload: dict[str, Any] | None, stop: Event) -> str:
        while (pause := self._resume_at - time.monotonic()) > 0 and not stop.wait(pause):
            pass
        if stop.is_set():
            raise CancelledError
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
        fault = f"HTTP {status}" + (f" ({quote(body)})" if body and status != 401 else "")
        if status in (408, 429) or status >= 500:
            self._pause_all(_seconds_asked(response.headers.get("Retry-After", "")), fault)
            raise _PassingError(fault)
        remedy = _CHECK_OPTIONS
        if status in (401, 402, 403):
            state = "The key was not accepted" if _key() else "No key was sent"
            remedy = f"{state}: set {KEY_VARIABLE} to one that may use this model."
        message = f"{self.url}/{path} answered {fault}. {remedy}"
        if status in (400, 413, 422):
            raise RejectedError(message, status, body)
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
            target = quote(response.headers["Location"].partition("?")[0])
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


def quote(said: str) -> str:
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
