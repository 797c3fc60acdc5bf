"""Divide train and dev sentences into content and attributes."""

from stages.stage import Stage, run
from tst.attributes.settings import DeleteSettings
from tst.workflow.delete import delete


def main(stage: Stage) -> None:
    delete(
        stage.artefacts["tokens"],
        stage.artefacts["classifier"],
        stage.data / "head.json",
        stage.artefacts["markers"],
        stage.profile(DeleteSettings, "delete"),
        stage.seed,
        deleter_out=stage.artefacts["deleter"],
        contents_out=stage.artefacts["contents"],
    )
    stage.record(stage.data / "runs" / "delete.json")


if __name__ == "__main__":
    run(main)
