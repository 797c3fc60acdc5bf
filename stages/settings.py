"""Says which parameters each stage depends on.

`check` writes them to one file for each stage, which dvc.yaml lists in place of `params`. DVC would
read all of params.yaml again for every stage, and would refuse a file that leaves a block out.
"""

from pathlib import Path
from typing import Any

from tst.analysis.settings import ProbeSettings
from tst.workflow.artefacts import SHARED_STAGES, built_by
from tst.workflow.building import as_plain, settings_of
from tst.workflow.workspace import Workspace


def stage_names(space: Workspace) -> list[str]:
    """Return every stage after `check`. A method's are named like `train.ale`."""
    shared = [*SHARED_STAGES, "assess_classifier", "recipes"]
    own = [f"{step}.{name}" for name in space.methods for step in ("train", "transfer", "probe")]
    return [*shared, *own, "collect", "evaluate", "report"]


def arguments_of(space: Workspace, stage: str) -> dict[str, Any]:
    """Return the arguments of `main` in a stage that has a script of its own."""
    step, _, method = stage.partition(".")
    if step == "assess_classifier":
        return {"device": space.hardware.device}
    if step == "probe":
        return {
            "sample": space.profile(ProbeSettings, "probe"),
            "sweep": space.method_block(dict, method, "sweep"),
            "seed": space.seed,
            "device": space.hardware.device,
        }
    if step == "evaluate":
        return {
            "methods": space.methods,
            "settings": space.neural_judges,
            "against": space.corpus(str, "against"),
            "device": space.hardware.device,
        }
    return {"methods": space.methods} if step in ("recipes", "collect", "report") else {}


def stage_settings(space: Workspace, stage: str) -> dict[str, Any]:
    """Return what a stage's settings file should hold."""
    built = {name: settings_of(space, name) for name in built_by(stage)}
    return built or dict(as_plain(arguments_of(space, stage)))


def settings_file(space: Workspace, stage: str) -> Path:
    return space.data / "settings" / f"{stage}.json"
