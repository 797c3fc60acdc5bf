"""Builds a stage's rows of the table of artefacts: python -m stages.build STEP DATASET [METHOD]"""

import os
import sys
from functools import partial
from typing import Any

from stages.recipes import check_recipe
from stages.stage import Stage, run
from tst.config import describe_unknown
from tst.errors import TstError
from tst.storage.files import read_json
from tst.storage.model_folder import MANIFEST
from tst.workflow.artefacts import SHARED_STAGES, built_by, find_artefact
from tst.workflow.building import build, note_built


def main(step: str, stage: Stage) -> None:
    """Build alone, or as one of the processes that the user started with torchrun."""
    name = stage.name_of(step)
    if not (artefacts := built_by(name)):
        steps = [*SHARED_STAGES, "train", "transfer"]
        raise TstError(describe_unknown("step", step, steps))
    if stage.method and "DVC_STAGE" in os.environ:
        check_recipe(stage, name)
    if "TORCHELASTIC_RUN_ID" not in os.environ:
        return _build_all(stage, name, artefacts, keeps_records=True)

    from tst.training import ranks
    from tst.training.hardware import using

    with using(stage.hardware):
        ranks.join()
        _build_all(stage, name, artefacts, keeps_records=ranks.rank() == 0)
        ranks.leave()


def _build_all(stage: Stage, name: str, artefacts: list[str], keeps_records: bool) -> None:
    earlier_seconds = 0.0
    for artefact in artefacts:
        earlier_seconds += build(stage, artefact)
        # For `make score`, which builds only shared artefacts in place.
        if keeps_records and not stage.method:
            note_built(stage, artefact)
    if keeps_records and any(find_artefact(one).networks != "none" for one in artefacts):
        stage.record(stage.record_file(name), earlier_seconds, **_teaching_facts(stage, name))


def _teaching_facts(stage: Stage, name: str) -> dict[str, Any]:
    """What tables and readers need to know of a model, on a machine that does not have it."""
    if not name.startswith("train."):
        return {}
    details = read_json(stage.path(f"trained.{stage.method}") / MANIFEST)["details"]
    return {key: details[key] for key in ("written_examples", "teaching") if key in details}


def run_step(step: str, arguments: list[str]) -> None:
    run(partial(main, step), step, arguments)


if __name__ == "__main__":
    run_step("".join(sys.argv[1:2]), sys.argv[2:])
