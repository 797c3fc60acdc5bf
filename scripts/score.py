"""Scores and plots again from the committed outputs, on a machine that may have no models."""

import argparse
import tempfile
from pathlib import Path

from stages import evaluate, report
from stages.settings import arguments_of
from stages.stage import PARAMS, Stage, plain_errors
from tst.config import read_yaml
from tst.corpus.catalog import Dataset
from tst.errors import TstError
from tst.methods.interface import TRAINED
from tst.methods.model import package, transfer_test_set
from tst.methods.registry import find_method, known_methods
from tst.storage.files import read_json
from tst.workflow.building import build, make, note_built
from tst.workflow.checks import check_params
from tst.workflow.params import Key, Params


def score(dataset: str) -> None:
    """Score the methods that have run on `dataset`, if they are listed or in its table.

    DVC takes no part.
    """
    stage = Stage(dataset)
    summary = stage.metrics / "summary.json"
    scored = [name for name in known_methods() if summary.exists() and name in read_json(summary)]
    listed = list(dict.fromkeys([*stage.methods, *(name for name in scored if name != "copy")]))
    methods = [name for name in listed if (stage.metrics / f"runs/transfer.{name}.json").exists()]
    changes: dict[Key, list[str]] = {("datasets",): [dataset], ("methods",): methods or listed}
    check_params(Params(read_yaml(PARAMS), changes))
    if not methods:
        raise TstError(
            f"{dataset} has no outputs to score. Run make with its DATASET and a PROFILE."
        )
    baselines = [name for name in methods if find_method(name).is_baseline]
    learned = [name for name in methods if name not in baselines]
    lost = [name for name in learned if not stage.path(f"rewrites.{name}").exists()]
    if lost and stage.source.private:
        raise TstError(
            f"{dataset}'s outputs are not in git, and this machine lacks those of "
            f"{', '.join(lost)}. Run make with its DATASET and a PROFILE, or dvc pull."
        )

    # Only downloads have checksums among their settings. Other files may have been edited.
    if not isinstance(stage.source, Dataset) or stage.source.synthetic:
        build(stage, "raw")
        note_built(stage, "raw")
    make(stage, "published", "fasttext-judge", "neural-judges")
    for name in baselines:
        _remake_baseline(stage, name)
    # A new Stage, so that its record names only the parameters of scoring.
    stage = Stage(dataset)
    arguments = arguments_of(stage, "evaluate")
    arguments["methods"] = methods
    evaluate.main(stage, **arguments)
    report.main(stage, methods)


def _remake_baseline(stage: Stage, name: str) -> None:
    """In a scratch folder, and without the classifier, which only typed text needs."""
    method = find_method(name)
    make(stage, *method.inputs, *method.transfers_with)
    settings = stage.method_block(method.transfer_settings, name, "transfer")
    with tempfile.TemporaryDirectory() as scratch:
        trained, model = Path(scratch, TRAINED), Path(scratch, "model")
        build(stage, f"{TRAINED}.{name}", out=trained)
        parts = {part: stage.path(part) for part in method.transfers_with}
        package(parts | {TRAINED: trained}, settings, model)
        transfer_test_set(model, stage.path("test"), stage.path(f"rewrites.{name}"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dataset", default="")
    named = parser.parse_args().dataset
    with plain_errors():
        for one in [named] if named else Params(read_yaml(PARAMS)).get(list[str], "datasets"):
            score(one)
