"""Fetches a dataset's files from GitHub, a mirror or the user's archive, and verifies them."""

import hashlib
import os
import tarfile
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from urllib.parse import quote

import requests
from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception,
    stop_after_attempt,
    wait_exponential,
)
from urllib3 import Retry
from urllib3.exceptions import InvalidHeader

from tst.corpus.catalog import CorpusFile, Dataset
from tst.corpus.demo.generator import generate_demo
from tst.errors import TstError
from tst.storage.files import atomic_file, atomic_folder, write_lines

UPSTREAM = "https://raw.githubusercontent.com"
ATTEMPTS = 4
TIMEOUT_SECONDS = 30
_LONGEST_WAIT_SECONDS = 300


def download_dataset(dataset: Dataset, out: Path) -> None:
    """Put the files of a dataset's train, dev and test splits into `out`, all or none.

    After a failure, those that had come wait beside it for the next try.
    """
    gathered = out.with_name(f".{out.name}.gathered.partial")
    fetch_files(dataset, dataset.files, gathered)
    with atomic_folder(out) as folder:
        folder.rmdir()
        gathered.rename(folder)


def fetch_files(dataset: Dataset, files: Iterable[CorpusFile], folder: Path) -> None:
    """Download, copy or generate each of `files`, at its `location` below `folder`.

    A file that is there with the right checksum is not fetched again.
    """
    demo = generate_demo() if dataset.synthetic else {}
    for file in files:
        if file.source_file:
            fetch_files(dataset, [file.source_file], folder)
        path = folder / file.location
        if dataset.synthetic:
            write_lines(path, demo[file.path])
        elif not file.repository:
            copy_supplied(dataset.supplied_by, file.path, path)
        elif not path.is_file() or blob_sha1(path.read_bytes()) != file.blob_sha1:
            download(file, path)


def blob_sha1(content: bytes) -> str:
    """Return the hash that git gives a file with this content."""
    return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()


def download(file: CorpusFile, destination: Path, first_wait_seconds: float = 1.0) -> None:
    """Write `file` to `destination`, from GitHub or `TST_MIRROR`, if its checksum is right.

    A fault that may pass is tried again, after waits that double from `first_wait_seconds`, or
    as long as the server asks.
    """
    origin = os.environ.get("TST_MIRROR") or UPSTREAM
    doubling = wait_exponential(multiplier=first_wait_seconds)
    retrying = Retrying(
        retry=retry_if_exception(lambda error: isinstance(error, _FetchError) and error.may_pass),
        stop=stop_after_attempt(ATTEMPTS),
        wait=lambda state: max(doubling(state), _seconds_asked(state)),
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


class _FetchError(Exception):
    def __init__(self, reason: str, may_pass: bool, retry_after: float = 0.0) -> None:
        super().__init__(reason)
        self.may_pass, self.retry_after = may_pass, retry_after


def _seconds_asked(state: RetryCallState) -> float:
    return float(getattr(state.outcome and state.outcome.exception(), "retry_after", 0.0))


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
        try:
            asked = Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
        except InvalidHeader:
            asked = 0
        if asked > _LONGEST_WAIT_SECONDS:
            raise _FetchError(f"HTTP {status}, and it asks for a wait of {asked:.0f} s", False)
        raise _FetchError(f"HTTP {status}", status >= 500 or status in (408, 429), asked)
    return response.content


def copy_supplied(variable: str, name: str, destination: Path) -> None:
    """Copy the file `name` from the folder or archive that the environment `variable` names.

    The file may lie at any depth. An archive's own paths are never written to.
    """
    if not os.environ.get(variable):
        raise TstError(
            f"This corpus cannot be downloaded. Set {variable} to a folder, tar or zip archive "
            f"that holds {name}."
        )
    origin = Path(os.environ[variable]).expanduser()
    try:
        contents = set(_read_all(origin, name))
    except OSError as error:
        raise TstError(f"Cannot read {origin} ({variable}): {error.strerror or error}.") from error
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise TstError(f"{origin} ({variable}) is not a whole tar or zip archive.") from error
    if len(contents) != 1:
        count = "different files named" if contents else "no"
        raise TstError(f"{origin} ({variable}) holds {count} {name}.")
    with atomic_file(destination) as partial:
        partial.write_bytes(contents.pop())


def _read_all(origin: Path, name: str) -> list[bytes]:
    if origin.is_dir():
        return [path.read_bytes() for path in origin.rglob(name)]
    if zipfile.is_zipfile(origin):
        with zipfile.ZipFile(origin) as zipped:
            return [zipped.read(one) for one in zipped.namelist() if _is_named(one, name)]
    with tarfile.open(origin) as tar:
        files = [tar.extractfile(one) for one in tar if one.isfile() and _is_named(one.name, name)]
        return [file.read() for file in files if file]


def _is_named(member: str, name: str) -> bool:
    return PurePosixPath(member).name == name
