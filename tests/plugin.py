"""Registers methods from outside the package by entry point, as installing them would."""

import shutil
import tomllib
from contextlib import contextmanager

import pytest

from tst.methods.registry import known_methods
from tst.storage.digests import ROOT
from tst.storage.files import write_lines

EXAMPLE = ROOT / "plugins" / "sign-off"


def register(folder, points):
    lines = [f"{name} = {place}" for name, place in points.items()]
    write_lines(folder / "added-1.dist-info/entry_points.txt", ["[tst.methods]", *lines])
    write_lines(folder / "added-1.dist-info/METADATA", ["Name: added", "Version: 1"])


def register_example(folder):
    """With the entry point of its own pyproject.toml. `folder` must then go on the path."""
    shutil.copytree(EXAMPLE, folder, dirs_exist_ok=True)
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    register(folder, project["entry-points"]["tst.methods"])


@contextmanager
def on_path(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        known_methods.cache_clear()
        try:
            yield
        finally:
            known_methods.cache_clear()
