"""Refuses a bad params.yaml before any work, writes the stages' settings, and forecasts time."""

import sys

from stages.forecast import forecast, stages_to_run
from stages.settings import settings_file, stage_names, stage_settings
from stages.stage import PARAMS, Stage, plain_errors
from tst.errors import TstError
from tst.storage.files import atomic_folder, read_text, write_json
from tst.workflow.checks import check_params


def main(dataset: str) -> None:
    text, stage = read_text(PARAMS), Stage(dataset)
    check_params(stage.params)
    if stage.hardware.device not in ("auto", "cpu"):
        # Imported here, because torch takes seconds to load.
        from tst.training.devices import find_device

        find_device(stage.hardware)
    with atomic_folder(stage.data / "settings") as folder:
        for name in stage_names(stage):
            write_json(folder / settings_file(stage, name).name, stage_settings(stage, name))
    label = f"{dataset} (synthetic)" if getattr(stage.source, "synthetic", False) else dataset
    profile = stage.params.get(str, "profile")
    print(f"{label}: {forecast(stages_to_run(stage), stage.metrics / 'times.json', profile)}")
    if read_text(PARAMS) != text:
        raise TstError(f"{PARAMS} changed while it was being checked. Run the command again.")


if __name__ == "__main__":
    with plain_errors():
        main("".join(sys.argv[1:2]))
