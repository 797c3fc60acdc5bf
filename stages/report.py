"""Draw the table and the plots."""

from stages.stage import Stage, run
from stages.traits import read_traits
from tst.workflow.report import report


def main(stage: Stage) -> None:
    report(stage.dataset, read_traits(stage).synthetic, stage.metrics, stage.plots)


if __name__ == "__main__":
    run(main)
