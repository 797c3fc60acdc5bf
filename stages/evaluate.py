"""Score every listed method, copying, and the first reference."""

from stages.stage import Stage, run
from tst.methods.registry import find_method
from tst.storage.model_folder import read_model
from tst.workflow.evaluate import evaluate


def main(stage: Stage) -> None:
    committed, remade = stage.metrics / "outputs", stage.data / "rewrites"
    systems = {
        name: remade / name if find_method(name).is_baseline else committed
        for name in stage.param(list[str], "methods")
    }
    judge = stage.models / "fasttext-judge"
    language_model = stage.param(str, "judges", "language_model")
    evaluate(systems, stage.data / "test", judge, language_model, stage.metrics)
    stage.record(stage.metrics / "scoring.json", fasttext=read_model(judge).settings)


if __name__ == "__main__":
    run(main)
