"""Draw the analyses, from the outputs and the probes' data."""

from stages.stage import Stage, run
from stages.systems import output_folders
from tst.workflow.analyse import analyse


def main(stage: Stage) -> None:
    analyse(
        stage.dataset,
        output_folders(stage),
        stage.data / "test",
        stage.plots / "probes",
        out=stage.plots / "analyses",
    )


if __name__ == "__main__":
    run(main)
