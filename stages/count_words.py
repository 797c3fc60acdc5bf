"""List the words that are no names."""

from stages.stage import Stage, run
from tst.workflow.count_words import count_words


def main(stage: Stage) -> None:
    count_words(stage.data / "text", stage.artefacts["lexicon"])


if __name__ == "__main__":
    run(main)
