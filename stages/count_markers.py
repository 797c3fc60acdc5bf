"""Find each style's salient n-grams."""

from stages.stage import Stage, run
from tst.attributes.settings import SalienceSettings
from tst.workflow.count_markers import count_markers


def main(stage: Stage) -> None:
    settings = stage.corpus(SalienceSettings, "salience")
    count_markers(stage.artefacts["tokens"], settings, stage.artefacts["markers"])


if __name__ == "__main__":
    run(main)
