"""Tokenise train and dev."""

from stages.stage import Stage, run
from tst.workflow.tokenize import tokenize_splits


def main(stage: Stage) -> None:
    tokenize_splits(stage.data / "text", stage.artefacts["tokens"], stage.metrics / "corpus.json")


if __name__ == "__main__":
    run(main)
