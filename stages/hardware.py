"""The device of a stage that runs networks."""

from stages.stage import Stage
from tst.training.hardware import Hardware, wanted_hardware


def use_device(stage: Stage) -> None:
    wanted_hardware.set(Hardware().on(stage.param(str, "hardware", "device")))
