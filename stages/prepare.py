"""Make the splits and remove leaks."""

from stages.stage import Stage, run
from tst.corpus.catalog import find_dataset
from tst.workflow.prepare import prepare


def main(stage: Stage) -> None:
    prepare(
        find_dataset(stage.dataset),
        stage.data / "raw",
        text_out=stage.data / "text",
        test_out=stage.data / "test",
        counts_out=stage.metrics / "splits.json",
    )


if __name__ == "__main__":
    run(main)
