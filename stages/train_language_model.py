"""Train the language model with which the editor proofreads."""

from stages.stage import Stage
from stages.trainer import run_trainer
from tst.attributes.language_settings import LanguageSettings
from tst.workflow.train_language_model import train_language_model


def main(stage: Stage) -> None:
    earlier_seconds = train_language_model(
        stage.artefacts["tokens"],
        stage.artefacts["classifier"],
        stage.profile(LanguageSettings, "language_model"),
        stage.seed,
        stage.checkpoints,
        stage.artefacts["language-model"],
    )
    stage.record(stage.data / "runs" / "train_language_model.json", earlier_seconds)


if __name__ == "__main__":
    run_trainer(main)
