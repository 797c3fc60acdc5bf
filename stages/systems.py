"""Where each listed method's rewrites of the test set are."""

from pathlib import Path

from stages.stage import Stage
from tst.methods.registry import find_method


def output_folders(stage: Stage) -> dict[str, Path]:
    committed, remade = stage.metrics / "outputs", stage.data / "rewrites"
    return {
        name: remade / name if find_method(name).is_baseline else committed
        for name in stage.param(list[str], "methods")
    }
