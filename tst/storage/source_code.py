"""Finds the project files that a module imports, without running it."""

import ast
from pathlib import Path

from tst.storage.digests import digest_file

ROOT = Path(__file__).parents[2]


def imported_files(module: str) -> list[str]:
    """Paths under `ROOT` of `module` and all that it imports, directly or not."""
    found: set[Path] = set()
    waiting = [module]
    while waiting:
        name = waiting.pop()
        path = _file_of(name)
        if path is None or path in found:
            continue
        found.add(path)
        waiting.append(name.rpartition(".")[0])
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                waiting += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.module:
                waiting += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return sorted(path.relative_to(ROOT).as_posix() for path in found)


def digest_code(module: str) -> dict[str, str]:
    return {path: digest_file(ROOT / path) for path in imported_files(module)}


def _file_of(module: str) -> Path | None:
    parts = module.split(".")
    # Once installed, ROOT holds every other package too.
    if parts[0] not in ("tst", "stages"):
        return None
    base = ROOT.joinpath(*parts)
    for path in (base.with_suffix(".py"), base / "__init__.py"):
        # Compared by name, since on some systems `Deleter.py` would open `deleter.py`.
        if path.is_file() and path in path.parent.iterdir():
            return path
    return None
