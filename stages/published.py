"""Fetch other people's outputs, and align them with the test set."""

from stages.own_source import own_source
from stages.stage import Stage, run
from tst.corpus.catalog import Dataset, find_dataset
from tst.workflow.published import download_published


def main(stage: Stage) -> None:
    dataset = (
        Dataset(train={}, dev={}, test=[]) if own_source(stage) else find_dataset(stage.dataset)
    )
    download_published(dataset, stage.data / "test", stage.data / "published")


if __name__ == "__main__":
    run(main)
