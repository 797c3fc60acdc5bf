"""Score and plot again from the committed outputs, on a machine that may have no models."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from scripts.set_experiment import set_experiment
from stages.own_source import own_source
from stages.stage import PARAMS, Stage, plain_errors
from tst.config import read_yaml
from tst.corpus.catalog import find_dataset
from tst.errors import TstError
from tst.methods.registry import find_method
from tst.storage.files import read_text, write_text
from tst.workflow.package import package
from tst.workflow.recipe import write_recipes
from tst.workflow.train import train
from tst.workflow.transfer import transfer_test_set


def score(dataset: str, listed: list[str]) -> None:
    """Of the listed methods, those that have run on this dataset."""
    stage = Stage(dataset)
    methods = [name for name in listed if (stage.metrics / f"runs/transfer.{name}.json").exists()]
    set_experiment(dataset, profile="", methods=methods)
    if not methods:
        raise TstError(
            f"{dataset} has no outputs to score. Run make with its DATASET and a PROFILE."
        )
    learned = [name for name in methods if not find_method(name).is_baseline]
    lost = [name for name in learned if not (stage.data / "rewrites" / name).exists()]
    if lost and (own_source(stage) or find_dataset(dataset)).private:
        raise TstError(
            f"{dataset}'s outputs are not in git, and this machine lacks those of "
            f"{', '.join(lost)}. Run make with its DATASET and a PROFILE, or dvc pull."
        )
    steps = ("published", "train_judges", "tune_judges", "count_markers")
    _repro(*(f"{step}@{dataset}" for step in steps))
    # Git keeps neither folder when it is empty.
    (stage.data / "rewrites").mkdir(exist_ok=True)
    (stage.metrics / "outputs").mkdir(exist_ok=True)
    for name in methods:
        if name not in learned:
            _remake_baseline(stage, name)
    for step in ("evaluate", "analyse", "report", "page"):
        _repro("--single-item", "--force", f"{step}@{dataset}")


def _remake_baseline(stage: Stage, name: str) -> None:
    """Outside DVC, whose stages for any method wait for the Delete Transformer."""
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        recipe, trained, model = scratch / "recipe.json", scratch / "trained", scratch / "model"
        write_recipes(name, stage.artefacts, None, recipe, scratch / "unused.json")
        train(name, recipe, stage.artefacts, {}, stage.seed, scratch, trained)
        package(trained, stage.artefacts, {}, model, extras=())
        transfer_test_set(model, stage.data / "test", stage.data / "rewrites" / name)


def _repro(*arguments: str) -> None:
    if status := subprocess.call([sys.executable, "-m", "dvc", "repro", *arguments]):
        sys.exit(status)


def main(dataset: str) -> None:
    # DVC knows only the datasets that params.yaml names. It is put back, so that a later plain
    # `make` does not retrain this dataset under whichever profile happens to be set.
    original = read_text(PARAMS)
    try:
        set_experiment(dataset, profile="")
        params = read_yaml(PARAMS)
        for name in params["datasets"]:
            score(name, params["methods"])
    finally:
        write_text(PARAMS, original)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dataset", default="")
    with plain_errors():
        main(parser.parse_args().dataset)
