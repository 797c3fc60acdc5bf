"""Train one method."""

from stages.stage import Stage
from stages.trainer import run_trainer
from tst.storage.files import read_json
from tst.workflow.train import train


def main(stage: Stage) -> None:
    recipe = stage.data / "recipes" / f"{stage.method}.train.json"
    earlier_seconds = train(
        stage.method,
        recipe,
        stage.artefacts,
        stage.profile(dict, stage.method, "train"),
        stage.seed,
        stage.checkpoints,
        out=stage.data / "trained" / stage.method,
    )
    record = stage.data / "runs" / f"train.{stage.method}.json"
    stage.record(record, earlier_seconds, overrides=read_json(recipe)["overrides"])


if __name__ == "__main__":
    run_trainer(main)
