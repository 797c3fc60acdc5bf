"""Train the fastText judge."""

from stages.stage import Stage, run
from tst.evaluation.settings import FastTextSettings
from tst.workflow.train_judges import train_judges


def main(stage: Stage) -> None:
    settings = stage.param(FastTextSettings, "judges", "fasttext")
    train_judges(stage.data / "text", settings, stage.models / "fasttext-judge")


if __name__ == "__main__":
    run(main)
