"""Works out which stages `dvc repro` is about to run, and how long they took the last time."""

import math
from pathlib import Path
from typing import Any

from stages.recipes import recipe_of, shared_inputs
from stages.settings import stage_names
from stages.stage import Stage
from tst.storage.files import read_json
from tst.workflow.artefacts import find_artefact

# These keep no record of their time, since they take seconds.
_QUICK = ("download", "prepare", "tokenize", "train_judges", "assess_classifier", "recipes")
_QUICK_MINUTES = dict.fromkeys([*_QUICK, "teach", "collect"], 0.05) | {"report": 0.3}
# What DVC itself spends on a stage.
_OVERHEAD_MINUTES = 0.03
_NAMES_SHOWN = 6


def stages_to_run(stage: Stage) -> list[str]:
    """Return the stages that are stale, or that follow one that is, in order.

    One may still be skipped, if its inputs come out the same or DVC has cached its result.
    """
    from dvc.repo import Repo

    def known_as(name: str) -> str:
        step, _, method = name.partition(".")
        return f"{step}@{stage.dataset}-{method}" if method else f"{step}@{stage.dataset}"

    stale: list[str] = []
    with Repo() as repo:
        graph = repo.index.graph
        by_name = {one.addressing: one for one in graph}
        for name in stage_names(stage):
            own = by_name[known_as(name)]
            above = {one.addressing for one in graph.successors(own)}
            # A method goes by its own recipe, whatever else made `recipes` run.
            follows = any(known_as(one) in above for one in stale if one != "recipes")
            if follows or _has_changed(own) or _recipe_will_change(stage, name, stale):
                stale.append(name)
    return stale


def forecast(stages: list[str], times_file: Path, profile: str) -> str:
    """Return a sentence on how long `stages` should take, going by a dataset's times.json."""
    if not stages:
        return "nothing else needs to run."
    opening = f"up to {len(stages)} stages will run"
    opening += f" ({', '.join(stages)})" if len(stages) <= _NAMES_SHOWN else ""
    if not times_file.exists():
        return f"{opening}. No earlier run is on record, so each trainer will show its time left."
    times = read_json(times_file)
    if others := [name for name in times["profiles"] if name != profile]:
        return f"{opening}. Profile {profile} will replace the results of {', '.join(others)}."
    known = _QUICK_MINUTES | times["minutes"]
    minutes = math.ceil(sum(known.get(name, 0) + _OVERHEAD_MINUTES for name in stages))
    unknown = [name for name in stages if name not in known]
    extras = ["any downloads"] * ("download" in stages) + unknown
    return (
        f"{opening}. Expect about {minutes} min, going by the last run ({times['hardware']})"
        f"{', plus ' if extras else ''}{', '.join(extras)}."
    )


def _has_changed(dvc_stage: Any) -> bool:
    """As its own `changed`, which would wait for the lock that DVC holds on `check`'s output."""
    files = [*dvc_stage.deps, *dvc_stage.outs]
    return bool(dvc_stage.cmd_changed or any(file.status() for file in files))


def _recipe_will_change(stage: Stage, name: str, stale: list[str]) -> bool:
    if not name.startswith(("train.", "transfer.")) or "recipes" not in stale:
        return False
    if any(find_artefact(needed).stage in stale for needed in shared_inputs(name)):
        return True
    return bool(read_json(stage.recipe_file(name)) != recipe_of(stage, name))
