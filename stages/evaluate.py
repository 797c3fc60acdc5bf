"""Score every listed method, copying, and the first reference."""

from stages.stage import Stage, run
from stages.systems import output_folders
from tst.storage.model_folder import read_model
from tst.workflow.evaluate import evaluate


def main(stage: Stage) -> None:
    judge = stage.models / "fasttext-judge"
    language_model = stage.param(str, "judges", "language_model")
    evaluate(output_folders(stage), stage.data / "test", judge, language_model, stage.metrics)
    stage.record(stage.metrics / "scoring.json", fasttext=read_model(judge).settings)


if __name__ == "__main__":
    run(main)
