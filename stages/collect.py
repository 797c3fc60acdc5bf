"""Copy outputs, plot data and run records to where git keeps them."""

from stages.stage import Stage, run
from tst.workflow.collect import collect


def main(stage: Stage) -> None:
    methods = stage.param(list[str], "methods")
    collect(methods, stage.data, stage.artefacts["classifier"], stage.metrics, stage.plots)


if __name__ == "__main__":
    run(main)
