"""Measure the Delete Transformer on the test sources."""

from stages.hardware import use_device
from stages.stage import Stage, run
from tst.workflow.assess_classifier import assess_classifier


def main(stage: Stage) -> None:
    use_device(stage)
    out = stage.metrics / "classifier.json"
    assess_classifier(stage.artefacts["classifier"], stage.data / "test", out)


if __name__ == "__main__":
    run(main)
