"""A method at its paper's size, stopped early: python -m benchmarks.paper_sizes DATASET METHOD

For a GPU, and for the methods that start from no pretrained weights. It needs the dataset's tokens,
test set and Delete Transformer, and leaves rewrites for `tst evaluate`.
"""

import tempfile
from pathlib import Path

import torch

from stages.stage import Stage, run
from tst.config import describe_unknown
from tst.errors import TstError
from tst.storage.model_folder import read_model
from tst.workflow.package import package
from tst.workflow.recipe import write_recipes
from tst.workflow.train import train
from tst.workflow.transfer import transfer_test_set

STEPS = {"style-transformer": 650, "ale": 7000}


def main(stage: Stage) -> None:
    method, artefacts = stage.method, stage.artefacts
    if method not in STEPS:
        raise TstError(describe_unknown("method", method, list(STEPS)))
    whole = stage.param(dict, "profiles", "paper", method, "train")
    editing = stage.param(dict, "profiles", "paper", method, "transfer")
    # The warm-up keeps its length in steps, so this is the beginning of the whole run.
    changes = {"steps": STEPS[method], "warmup": whole["warmup"] * whole["steps"] / STEPS[method]}
    out = stage.metrics / "benchmarks" / "paper-sizes" / method
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        recipe, trained, model = scratch / "recipe.json", scratch / "trained", scratch / "model"
        write_recipes(method, artefacts, None, recipe, scratch / "unused.json")
        train(method, recipe, artefacts, whole | changes, stage.seed, stage.checkpoints, trained)
        package(trained, artefacts, editing, model, extras=())
        transfer_test_set(model, stage.data / "test", out)
        stage.record(
            out / "run.json",
            overrides=changes,
            torch=torch.__version__,
            dev=read_model(model).scores,
        )


if __name__ == "__main__":
    run(main)
