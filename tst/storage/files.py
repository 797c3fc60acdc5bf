"""Reads and writes our own files. A reader finds the old content or the new, never a part."""

import csv
import glob
import json
import os
import shutil
import stat
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil

from tst.errors import TstError

# How callers name files.
StrPath = str | os.PathLike[str]


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(f".{path.name}.{os.getpid()}.{suffix}")


def _clear_after_kills(path: Path) -> None:
    """Removes what killed writers left, and puts back a folder that one had only set aside."""
    for leftover in path.parent.glob(f".{glob.escape(path.name)}.*"):
        process, _, kind = leftover.name[len(path.name) + 2 :].partition(".")
        is_ours = process.isdecimal() and kind in ("partial", "earlier")
        if not is_ours or psutil.pid_exists(int(process)):
            continue
        if kind == "earlier" and not path.exists():
            leftover.rename(path)
        elif leftover.is_dir():
            shutil.rmtree(leftover, ignore_errors=True)
        else:
            leftover.unlink(missing_ok=True)


@contextmanager
def _explaining_faults(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # safetensors, tokenizers and lxml pass on a full disk in errors of their own.
        is_passed_on = "(os error" in str(error) or str(error).startswith("IO_E")
        if isinstance(error, OSError) or (is_passed_on and not isinstance(error, TstError)):
            raise TstError(f"Cannot write {path}: {error}") from error
        raise


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield a path to write, which replaces `path` if the block succeeds.

    A symbolic link is written through, and a file that is replaced hands on its permissions.
    """
    with _explaining_faults(path):
        path = path.resolve()
        partial = _beside(path, "partial")
        path.parent.mkdir(parents=True, exist_ok=True)
        _clear_after_kills(path)
        mode = stat.S_IMODE(path.stat().st_mode) if path.exists() else None
        try:
            if mode is not None:
                partial.touch(0o600)
            yield partial
            with partial.open("rb+") as written:
                os.fsync(written.fileno())
            if mode is not None:
                partial.chmod(mode)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Yield an empty folder to fill, which replaces `path` if the block succeeds."""
    path = path.resolve()
    partial, earlier = _beside(path, "partial"), _beside(path, "earlier")
    try:
        with _explaining_faults(path):
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir(parents=True)
            _clear_after_kills(path)
            yield partial
            if path.exists():
                path.rename(earlier)
            partial.rename(path)
    finally:
        if earlier.exists() and not path.exists():
            earlier.rename(path)
        shutil.rmtree(earlier, ignore_errors=True)
        shutil.rmtree(partial, ignore_errors=True)


def write_text(path: Path, text: str) -> None:
    with atomic_file(path) as partial:
        partial.write_bytes(text.encode())


def read_text(path: Path) -> str:
    try:
        return path.read_bytes().decode("utf-8-sig")
    except OSError as error:
        raise TstError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise TstError(f"Line {line} of {path} is not UTF-8.") from error


def write_lines(path: Path, lines: Iterable[str]) -> None:
    write_text(path, "".join(f"{line}\n" for line in lines))


def read_lines(path: Path) -> list[str]:
    """Return a file's lines. Empty ones stay and only line feeds break, so files stay aligned."""
    text = read_text(path)
    lines = text.removesuffix("\n").split("\n") if text else []
    return [line.removesuffix("\r") for line in lines]


def write_json(path: Path, content: Any) -> None:
    write_text(path, json.dumps(content, indent=1, ensure_ascii=False, allow_nan=False) + "\n")


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise TstError(f"{path} is not valid JSON: {error}.") from error


def write_csv(path: Path, rows: Sequence[Mapping[str, object]]) -> None:
    """Write `rows` under every key that any of them has."""
    columns = list(dict.fromkeys(column for row in rows for column in row))
    with atomic_file(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
