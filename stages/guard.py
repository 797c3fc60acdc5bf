"""Keeps dvc.lock true: DVC records a stage's parameters and code as they are when it ends."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from tst.errors import TstError
from tst.storage.source_code import ROOT, imported_files
from tst.training.watchdog import has_ended, stopping_on

_LOCKS = Path(".checkpoints", "stages")
# Long enough for an orphan to notice that it is one.
_LOCK_SECONDS = 10
_WAY_OUT = "Run it again. If you undo the edit first, it goes on from its checkpoint."


@contextmanager
def guarded(name: str, find_edited_parameter: Callable[[], str | None]) -> Iterator[None]:
    """Stops the stage `name` if it is edited or DVC ends, and lets only one of it run."""
    dvc, find_edited_code = _find_dvc(name), _watch_code()

    def find_fault() -> str | None:
        if dvc is None or has_ended(dvc):
            return f"DVC has ended, so {name} stops. Run it again to go on from its checkpoint."
        edited = find_edited_parameter() or find_edited_code()
        return edited and f"{edited} changed while {name} ran. {_WAY_OUT}"

    lock = FileLock(_LOCKS / f"{name}.lock")
    try:
        lock.acquire(timeout=_LOCK_SECONDS)
    except Timeout as error:
        raise TstError(f"An earlier run of {name} is still going. Wait, or stop it.") from error
    try:
        with stopping_on(find_fault):
            yield
    finally:
        lock.release()


def _find_dvc(name: str) -> psutil.Process | None:
    """None if it ended while this process was starting, which then has another parent."""
    with suppress(psutil.Error):
        for parent in psutil.Process().parents():
            # Any shell between the two was told the stage's name as well.
            if parent.environ().get("DVC_STAGE") != name:
                names = [Path(part).name.lower() for part in (parent.name(), parent.exe())]
                return parent if any(n.startswith(("dvc", "python")) for n in names) else None
    return None


def _watch_code() -> Callable[[], str | None]:
    spec = sys.modules["__main__"].__spec__
    names = imported_files(spec.name) if spec else []
    started, now = psutil.Process().create_time(), time.time()
    # A file that was saved during the imports may differ from what was imported.
    texts = {
        name: None if started + 1 < (ROOT / name).stat().st_mtime <= now else _read(name)
        for name in names
    }
    return lambda: next((name for name in names if _read(name) != texts[name]), None)


def _read(name: str) -> bytes:
    try:
        return (ROOT / name).read_bytes()
    except OSError:
        return b""
