"""Reads and writes model folders: `model.json` beside safetensors, JSON and plain text."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from tst.errors import TstError
from tst.storage.digests import digest_file, digest_files_in, files_in
from tst.storage.files import atomic_folder, read_json, write_json

MANIFEST, CARD = "model.json", "README.md"
FORMAT = "tst-model"
FORMAT_VERSION = 1
# In `details`: a subfolder of large files that are seldom read, and so are hashed only then.
SPARE = "checked_on_use"


@dataclass
class Manifest:
    """What `model.json` says of a model or a part. docs/model-folders.md explains the fields."""

    kind: str
    styles: list[str]
    settings: dict[str, Any] = field(default_factory=dict)
    data_fingerprint: str = ""
    scores: dict[str, float] = field(default_factory=dict)
    details: dict[str, Any] = field(default_factory=dict)

    @property
    def targets(self) -> list[str]:
        """The styles that the model writes: all of them, unless it was trained towards one."""
        return list(self.details.get("targets", self.styles))


_MANIFESTS, _FILES = TypeAdapter(Manifest), TypeAdapter(dict[str, str])


@contextmanager
def write_model(folder: Path, manifest: Manifest) -> Iterator[Path]:
    """Yield a folder for the model's files. The block may still change `manifest`."""
    check_replaceable(folder)
    with atomic_folder(folder) as partial:
        yield partial
        header = {"format": FORMAT, "format_version": FORMAT_VERSION}
        files = {"files": digest_files_in(partial)}
        write_json(partial / MANIFEST, header | asdict(manifest) | files)


def read_model(folder: Path, kind: str | None = None) -> Manifest:
    """Return the manifest of a folder that is ours, readable by this version, and whole."""
    content = _read_own_manifest(folder)
    try:
        if content["format_version"] > FORMAT_VERSION:
            raise TstError(
                f"{folder} has model format {content['format_version']}, and this version of tst "
                f"reads up to {FORMAT_VERSION}. Upgrade tst."
            )
        manifest = _MANIFESTS.validate_python(content)
        files = _FILES.validate_python(content["files"])
    except (KeyError, TypeError, ValidationError) as error:
        fault = error.errors()[0]["loc"] if isinstance(error, ValidationError) else error.args
        raise _damaged(folder, f"at {'.'.join(map(str, fault))}") from error
    if outside := [name for name in files if Path(name).anchor or ".." in Path(name).parts]:
        raise _damaged(folder, f"where it lists {outside[0]}, which is outside the folder")
    if kind is not None and manifest.kind != kind:
        raise TstError(f"{folder} holds a {manifest.kind} model, not a {kind} model.")
    # The card is there to be edited.
    files.pop(CARD, None)
    for name, digest in files.items():
        is_spare = Path(name).parent.name == manifest.details.get(SPARE)
        _check_file(folder / name, None if is_spare else digest)
    return manifest


def listed_files(folder: Path) -> list[str]:
    """Return the names of the files that the manifest in `folder` asks for, there or not."""
    files = _read_own_manifest(folder).get("files")
    return list(files) if isinstance(files, dict) else []


def check_spare_files(folder: Path) -> None:
    """Check the files that `read_model` only looked for."""
    content = _read_own_manifest(folder)
    for name, digest in content["files"].items():
        if Path(name).parent.name == content["details"].get(SPARE):
            _check_file(folder / name, digest)


def _check_file(path: Path, digest: str | None) -> None:
    if not path.is_file() or (digest is not None and digest_file(path) != digest):
        raise TstError(f"{path} is missing or damaged. Copy or train the model again.")


def _damaged(folder: Path, where: str) -> TstError:
    return TstError(f"{folder / MANIFEST} is damaged {where}. Copy or train the model again.")


def _read_own_manifest(folder: Path) -> dict[str, Any]:
    if not (folder / MANIFEST).is_file():
        raise TstError(f"{folder} is not a model folder: it has no {MANIFEST}.")
    content = read_json(folder / MANIFEST)
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise TstError(f"{folder} is not a model folder: tst did not write its {MANIFEST}.")
    return content


def check_replaceable(folder: Path) -> None:
    """Raise a TstError if writing a model to `folder` would lose any other file."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    own = {MANIFEST, *listed_files(folder)}
    is_card_there = CARD in own and (folder / CARD).is_file()
    if is_card_there and digest_file(folder / CARD) != _read_own_manifest(folder)["files"][CARD]:
        raise TstError(f"{folder / CARD} was edited, and would be lost. Move it.")
    for path in files_in(folder):
        if path.relative_to(folder).as_posix() not in own:
            raise TstError(f"{path} is not part of the model there, and would be lost. Move it.")
