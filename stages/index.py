"""Index the training contents."""

from stages.hardware import use_device
from stages.stage import Stage, run
from tst.attributes.retrieval.settings import IndexSettings
from tst.workflow.index import build_index


def main(stage: Stage) -> None:
    use_device(stage)
    settings = stage.profile(IndexSettings, "index")
    build_index(stage.artefacts["contents"], settings, stage.artefacts["index"])
    stage.record(stage.data / "runs" / "index.json")


if __name__ == "__main__":
    run(main)
