"""Hashes files, folders, settings and source code, to tell when work must be done again."""

import ast
import hashlib
import json
from functools import cache
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import Any

_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")
ROOT = Path(__file__).parents[2]
# Code that shapes no result, so that editing it runs nothing again. What `tst/workflow` decides
# reaches a stage through its settings file.
PLUMBING = (
    "tst/config.py",
    "tst/errors.py",
    "tst/methods/interface.py",
    "tst/methods/registry.py",
    "tst/storage/",
    "tst/watchdog.py",
    "tst/workflow/",
    "stages/build.py",
    "stages/guard.py",
    "stages/provenance.py",
    "stages/settings.py",
    "stages/stage.py",
    "stages/train.py",
)


def digest_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest_files_in(folder: Path) -> dict[str, str]:
    """Return each file's SHA-256, by its path inside `folder`."""
    return {path.relative_to(folder).as_posix(): digest_file(path) for path in files_in(folder)}


def files_in(folder: Path) -> list[Path]:
    """Return the files at any depth of `folder`, but for those that file managers leave there."""
    paths = (path for path in folder.rglob("*") if path.name not in _LITTER)
    return sorted(path for path in paths if path.is_file() and not path.name.startswith("._"))


def digest_folder(folder: Path) -> str:
    return digest_value(digest_files_in(folder))


def digest_value(value: Any) -> str:
    """Return the SHA-256 of anything that JSON can hold, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def digest_path(path: Path) -> str:
    """Return the hash of a file or of a folder."""
    return digest_folder(path) if path.is_dir() else digest_file(path)


def digest_code(*modules: str) -> dict[str, str]:
    """Return the hash of each file of `code_behind(*modules)`."""
    return {name: digest_file(path) for name, path in code_behind(*modules).items()}


def code_behind(*modules: str) -> dict[str, Path]:
    """Return the files that `modules` import, directly or not, by their path from the project.

    Nothing is run. Imports are followed within tst and within the modules' own packages, and not
    into plumbing. A module may be given as `module:function`.
    """
    waiting = [module.partition(":")[0] for module in modules]
    homes = {top: _home_of(top) for top in {module.partition(".")[0] for module in waiting}}
    homes |= {"tst": ROOT, "stages": ROOT}
    found: dict[str, Path] = {}
    while waiting:
        module = waiting.pop()
        home = homes.get(module.partition(".")[0])
        if home is None or (path := _file_of(module, home)) is None:
            continue
        name = path.relative_to(home).as_posix()
        # Our own packages' __init__.py files hold no more than a description.
        is_plumbing = name.startswith(PLUMBING) or (
            name.startswith(("tst/", "stages/")) and path.name == "__init__.py"
        )
        if name not in found and not is_plumbing:
            found[name] = path
            package = module if path.name == "__init__.py" else module.rpartition(".")[0]
            waiting += [module.rpartition(".")[0], *_imports_of(path.read_bytes(), package)]
    return dict(sorted(found.items()))


@cache
def _imports_of(code: bytes, package: str) -> tuple[str, ...]:
    """Kept by the code itself, since every step of a training asks again."""
    names: list[str] = []
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names += [module, *(f"{module}.{alias.name}" for alias in node.names)]
    return tuple(names)


def _home_of(package: str) -> Path | None:
    """The folder that a top-level package or module is imported from."""
    spec = find_spec(package)
    if spec and spec.submodule_search_locations:
        return Path(next(iter(spec.submodule_search_locations))).parent
    return Path(spec.origin).parent if spec and spec.origin else None


def _file_of(module: str, home: Path) -> Path | None:
    base = home.joinpath(*module.split("."))
    for path in (base.with_suffix(".py"), base / "__init__.py"):
        # Compared by name, since on some systems `Deleter.py` would open `deleter.py`.
        if path.is_file() and path in path.parent.iterdir():
            return path
    return None
