"""Fetch other people's outputs, and align them with the test set."""

from stages.stage import Stage, run
from tst.corpus.catalog import find_dataset
from tst.workflow.published import download_published


def main(stage: Stage) -> None:
    download_published(find_dataset(stage.dataset), stage.data / "test", stage.data / "published")


if __name__ == "__main__":
    run(main)
