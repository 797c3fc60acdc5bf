"""Fetch a dataset's files, or write the demo's."""

from stages.stage import Stage, run
from tst.corpus.catalog import find_dataset
from tst.workflow.download import download_dataset


def main(stage: Stage) -> None:
    download_dataset(find_dataset(stage.dataset), stage.data / "raw")


if __name__ == "__main__":
    run(main)
