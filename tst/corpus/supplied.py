"""Takes a corpus's files from the folder or archive that the user supplies."""

import os
import tarfile
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from tst.errors import TstError
from tst.storage.files import atomic_file


def copy_supplied(variable: str, name: str, destination: Path) -> None:
    """The file may lie at any depth. An archive's own paths are never written to."""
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
