"""Keeps dvc.lock true: DVC records a stage's code as it is when the stage ends."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from tst.errors import TstError
from tst.storage.digests import code_behind
from tst.watchdog import has_ended, stopping_on

_LOCKS = Path(".checkpoints", "stages")
# Long enough for an orphan to notice that it is one.
_LOCK_SECONDS = 10
_WAY_OUT = "Run it again. If you undo the edit first, it goes on from its checkpoint."


@contextmanager
def guarded(name: str, modules: list[str]) -> Iterator[None]:
    """Stop the stage `name` if its `modules` are edited or DVC ends, and let only one of it run."""
    dvc, find_edited_code = _find_dvc(name), _watch_code(modules)

    def find_fault() -> str | None:
        if dvc is None or has_ended(dvc):
            return f"DVC has ended, so {name} stops. Run it again to go on from its checkpoint."
        edited = find_edited_code()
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


def _watch_code(modules: list[str]) -> Callable[[], str | None]:
    files = code_behind(*modules)
    started, now = psutil.Process().create_time(), time.time()
    # A file that was saved during the imports may differ from what was imported.
    texts = {
        name: None if started + 1 < path.stat().st_mtime <= now else _read(path)
        for name, path in files.items()
    }
    return lambda: next((name for name, path in files.items() if _read(path) != texts[name]), None)


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""
