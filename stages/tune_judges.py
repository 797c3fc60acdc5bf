"""Fine-tune the neural judges that this corpus needs."""

from stages.judge_settings import neural_settings
from stages.stage import Stage
from stages.trainer import run_trainer
from stages.traits import read_traits
from tst.workflow.tune_judges import tune_judges


def main(stage: Stage) -> None:
    tune_judges(
        stage.data / "text",
        neural_settings(stage),
        read_traits(stage).sentiment,
        stage.checkpoints,
        out=stage.models / "neural-judges",
    )


if __name__ == "__main__":
    run_trainer(main)
