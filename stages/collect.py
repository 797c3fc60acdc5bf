"""Copy outputs, plot data and run records to where git keeps them."""

from stages.stage import Stage, run
from stages.traits import read_traits
from tst.workflow.collect import collect


def main(stage: Stage) -> None:
    methods = stage.param(list[str], "methods")
    collect(
        methods,
        read_traits(stage).private,
        stage.data,
        stage.artefacts["classifier"],
        stage.metrics,
        stage.plots,
    )


if __name__ == "__main__":
    run(main)
