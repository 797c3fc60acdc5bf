"""Draw the analyses, from the outputs and the probes' data."""

from stages.stage import Stage, run
from stages.systems import own_systems
from tst.workflow.analyse import analyse


def main(stage: Stage) -> None:
    analyse(
        stage.dataset,
        own_systems(stage),
        stage.data / "test",
        stage.plots / "probes",
        out=stage.plots / "analyses",
    )


if __name__ == "__main__":
    run(main)
