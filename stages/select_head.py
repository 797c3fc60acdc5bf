"""Choose the attention head that deletes."""

from stages.hardware import use_device
from stages.stage import Stage, run
from tst.attributes.settings import HeadSettings
from tst.workflow.select_head import select_head


def main(stage: Stage) -> None:
    use_device(stage)
    select_head(
        stage.artefacts["tokens"],
        stage.artefacts["classifier"],
        stage.profile(HeadSettings, "head"),
        stage.seed,
        out=stage.data / "head.json",
        scores_out=stage.plots / "heads.csv",
    )
    stage.record(stage.data / "runs" / "select_head.json")


if __name__ == "__main__":
    run(main)
