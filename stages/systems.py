"""The prefix of each system's rewrites of the test set."""

from pathlib import Path

from stages.stage import Stage
from stages.traits import read_traits
from tst.methods.registry import find_method
from tst.storage.files import read_json


def own_systems(stage: Stage) -> dict[str, Path]:
    committed, remade = stage.metrics / "outputs", stage.data / "rewrites"
    is_private = read_traits(stage).private
    return {
        name: (remade / name if is_private or find_method(name).is_baseline else committed) / name
        for name in stage.param(list[str], "methods")
    }


def all_systems(stage: Stage) -> dict[str, Path]:
    folder = stage.data / "published"
    published = read_json(folder / "systems.json")
    return own_systems(stage) | {name: folder / stem for name, stem in published.items()}
