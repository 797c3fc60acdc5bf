"""Fetches one catalog file from GitHub or from `TST_MIRROR`, and verifies it."""

import hashlib
import os
from pathlib import Path
from urllib.parse import quote

import requests
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential

from tst.corpus.catalog import CorpusFile
from tst.errors import TstError
from tst.storage.files import atomic_file

UPSTREAM = "https://raw.githubusercontent.com"
ATTEMPTS = 4
TIMEOUT_SECONDS = 30


class _FetchError(Exception):
    def __init__(self, reason: str, may_pass: bool) -> None:
        super().__init__(reason)
        self.may_pass = may_pass


def blob_sha1(content: bytes) -> str:
    """The hash that git gives a file."""
    return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()


def download(file: CorpusFile, destination: Path, first_wait_seconds: float = 1.0) -> None:
    origin = os.environ.get("TST_MIRROR") or UPSTREAM
    retrying = Retrying(
        retry=retry_if_exception(lambda error: isinstance(error, _FetchError) and error.may_pass),
        stop=stop_after_attempt(ATTEMPTS),
        wait=wait_exponential(multiplier=first_wait_seconds),
        reraise=True,
    )
    try:
        content = retrying(_fetch, file, origin)
    except _FetchError as error:
        raise TstError(
            f"Cannot get {file.path} from {origin}: {error}. Check the connection, or set "
            f"TST_MIRROR to a folder or URL that holds {file.location}."
        ) from error
    with atomic_file(destination) as partial:
        partial.write_bytes(content)


def _fetch(file: CorpusFile, origin: str) -> bytes:
    is_remote = origin.startswith(("http://", "https://"))
    if is_remote:
        content = _get(f"{origin.rstrip('/')}/{quote(file.location)}")
    else:
        try:
            content = (Path(origin).expanduser() / file.location).read_bytes()
        except OSError as error:
            raise _FetchError(str(error.strerror).lower(), may_pass=False) from error
    if (found := blob_sha1(content)) != file.blob_sha1:
        raise _FetchError(f"its checksum is {found}, not {file.blob_sha1}", may_pass=is_remote)
    return content


def _get(url: str) -> bytes:
    try:
        response = requests.get(url, timeout=TIMEOUT_SECONDS)
    except requests.RequestException as error:
        reason = f"the connection failed ({type(error).__name__})"
        raise _FetchError(reason, may_pass=True) from error
    if not response.ok:
        status = response.status_code
        raise _FetchError(f"HTTP {status}", may_pass=status >= 500 or status in (408, 429))
    return response.content
