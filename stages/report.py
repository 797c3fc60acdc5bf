"""Draw the table and the plots."""

from stages.stage import Stage, run
from tst.corpus.catalog import find_dataset
from tst.workflow.report import report


def main(stage: Stage) -> None:
    report(stage.dataset, find_dataset(stage.dataset).synthetic, stage.metrics, stage.plots)


if __name__ == "__main__":
    run(main)
