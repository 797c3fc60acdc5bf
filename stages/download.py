"""Fetch a dataset's files, write the demo's, or read the user's."""

from stages.own_source import own_source
from stages.stage import Stage, run
from tst.corpus.catalog import find_dataset
from tst.workflow.download import download_dataset
from tst.workflow.read_own import read_own


def main(stage: Stage) -> None:
    if source := own_source(stage):
        read_own(source, stage.data / "raw")
    else:
        download_dataset(find_dataset(stage.dataset), stage.data / "raw")


if __name__ == "__main__":
    run(main)
