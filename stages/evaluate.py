"""Score every listed method, the published outputs, copying, and the first reference."""

from stages.hardware import use_device
from stages.judges import open_judges
from stages.stage import Stage, run
from stages.systems import all_systems
from tst.workflow.evaluate import evaluate


def main(stage: Stage) -> None:
    use_device(stage)
    against = stage.corpus(str, "against")
    evaluate(all_systems(stage), stage.data / "test", open_judges(stage), against, stage.metrics)
    stage.record(stage.metrics / "scoring.json")


if __name__ == "__main__":
    run(main)
