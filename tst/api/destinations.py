"""Checks a file that is to be written, before the work that it will hold begins."""

import os
from collections.abc import Iterable
from pathlib import Path

from tst.errors import TstError


def check_destination(path: Path, inputs: Iterable[object]) -> None:
    """Refuse a `path` that cannot be written, or that would replace one of `inputs`.

    Those are files and folders. Any other, such as a list of texts, is passed over.
    """
    try:
        _check_writable(path)
        places = [path, *path.resolve().parents] if path.exists() else []
    except OSError as error:
        raise TstError(f"Cannot write {path}: {error.strerror}.") from error
    for read in inputs:
        if not isinstance(read, str | os.PathLike) or not os.access(read, os.F_OK):
            continue
        if any(place.samefile(read) for place in places):
            raise TstError(f"Writing {path} would overwrite the input {read}.")


def _check_writable(path: Path) -> None:
    if path.is_dir():
        raise TstError(f"Cannot write {path}: it is a folder.")
    folder = next(one for one in path.absolute().parents if one.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise TstError(f"Cannot write {path}: {folder} is not a writable folder.")
