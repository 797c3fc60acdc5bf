"""Runs a stage that trains: alone, in processes of its own, or as one of torchrun's."""

from collections.abc import Callable

import torch

from stages.stage import Stage, run
from tst.training import ranks
from tst.training.hardware import Hardware, wanted_hardware


def run_trainer(main: Callable[[Stage], None]) -> None:
    def on_its_hardware(stage: Stage) -> None:
        wanted_hardware.set(stage.param(Hardware, "hardware"))
        if not torch.distributed.is_torchelastic_launched():
            return main(stage)
        ranks.join()
        stage.keeps_records = ranks.rank() == 0
        main(stage)
        ranks.leave()

    run(on_its_hardware)
