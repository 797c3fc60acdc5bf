"""Runs the builders of the table of artefacts, and knows which of their results still stand."""

from collections.abc import Collection
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from pydantic import BaseModel

from tst.storage.digests import digest_code, digest_path, digest_value
from tst.storage.files import read_text, write_text
from tst.training.budget import Budget
from tst.training.hardware import Hardware, using
from tst.workflow.artefacts import SHARED, building_order, find_artefact
from tst.workflow.workspace import Workspace


def make(space: Workspace, *wanted: str, given: Collection[str] = ()) -> None:
    """Build `wanted` and what they need, except those that are `given` or up to date."""
    for name in building_order(*wanted):
        if name not in given and not _is_up_to_date(space, name):
            build(space, name)
            note_built(space, name)


def build(space: Workspace, name: str, **changes: Any) -> float:
    """Run one artefact's builder, with `changes` to its arguments.

    Returns the seconds that interrupted runs had already spent on it.
    """
    artefact = find_artefact(name)
    # A method's `trained.ale` goes by the name `trained`.
    inputs = {needed.partition(".")[0]: space.path(needed) for needed in artefact.needs}
    arguments = artefact.settings(space) | _outputs(space, name)
    if artefact.networks == "trained":
        arguments["checkpoint_root"] = space.checkpoints
    paths = [inputs] if artefact.by_name else list(inputs.values())
    with using(_hardware(space, name)):
        return resolve_name(artefact.builder)(*paths, **arguments | changes) or 0.0


def settings_of(space: Workspace, name: str) -> dict[str, Any]:
    """Return, as JSON's types, all that the parameters decide about an artefact."""
    artefact = find_artefact(name)
    hardware = {} if artefact.networks == "none" else {"hardware": _hardware(space, name)}
    return dict(as_plain(artefact.settings(space) | hardware))


def modules_of(*names: str) -> list[str]:
    """Return the functions that building these artefacts runs, as `module:function`."""
    return [one for row in map(find_artefact, names) for one in (row.builder, *row.also_runs)]


def as_plain(value: Any) -> Any:
    """Return typed settings as JSON's types."""
    if isinstance(value, Budget):
        rule = {"adjustable": list(value.adjustable), "enough": list(value.enough)}
        return {"settings": as_plain(value.settings)} | (rule if value.adjustable else {})
    if isinstance(value, dict):
        return {key: as_plain(inner) for key, inner in value.items()}
    return value.model_dump(mode="json") if isinstance(value, BaseModel) else value


def note_built(space: Workspace, name: str) -> None:
    """Write down what an artefact was just built from, so that `make` can leave it alone."""
    write_text(_stamp_file(space, name), _stamp(space, name))


def _is_up_to_date(space: Workspace, name: str) -> bool:
    paths = [_stamp_file(space, name), *_outputs(space, name).values()]
    return all(map(Path.exists, paths)) and read_text(paths[0]) == _stamp(space, name)


def _stamp_file(space: Workspace, name: str) -> Path:
    return space.checkpoints / "built" / name


def _stamp(space: Workspace, name: str) -> str:
    paths = [*map(space.path, find_artefact(name).needs), *_outputs(space, name).values()]
    code = digest_code(*modules_of(name))
    return digest_value([settings_of(space, name), code, list(map(digest_path, paths))])


def _outputs(space: Workspace, name: str) -> dict[str, Path]:
    others = [other for other, row in SHARED.items() if row.made_with == name]
    return {"out": space.path(name)} | {f"{other}_out": space.path(other) for other in others}


def _hardware(space: Workspace, name: str) -> Hardware:
    """Only training uses several processes."""
    trains = find_artefact(name).networks == "trained"
    return space.hardware if trains else Hardware(device=space.hardware.device)
