"""Fine-tune the Delete Transformer."""

from stages.stage import Stage
from stages.trainer import run_trainer
from tst.training.schedule import FineTuning
from tst.workflow.train_classifier import train_classifier


def main(stage: Stage) -> None:
    settings = stage.profile(FineTuning, "classifier")
    if steps := stage.corpus(object, "steps", "classifier"):
        settings = settings.model_copy(update={"steps": steps})
    tokens, out = stage.artefacts["tokens"], stage.artefacts["classifier"]
    earlier_seconds = train_classifier(tokens, settings, stage.seed, stage.checkpoints, out)
    stage.record(stage.data / "runs" / "train_classifier.json", earlier_seconds)


if __name__ == "__main__":
    run_trainer(main)
