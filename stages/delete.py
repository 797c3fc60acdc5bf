"""Divide train and dev sentences into content and attributes."""

from stages.hardware import use_device
from stages.stage import Stage, run
from tst.attributes.settings import DeleteSettings
from tst.workflow.delete import delete


def main(stage: Stage) -> None:
    use_device(stage)
    delete(
        stage.artefacts["tokens"],
        stage.artefacts["classifier"],
        stage.artefacts["deleter"],
        stage.profile(DeleteSettings, "delete"),
        stage.seed,
        out=stage.artefacts["contents"],
    )
    stage.record(stage.data / "runs" / "delete.json")


if __name__ == "__main__":
    run(main)
