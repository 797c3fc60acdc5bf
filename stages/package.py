"""Put one method's weights and artefacts into a self-contained model folder."""

from stages.stage import Stage, run
from tst.workflow.package import package


def main(stage: Stage) -> None:
    package(
        stage.data / "trained" / stage.method,
        stage.artefacts,
        stage.profile(dict, stage.method, "transfer"),
        out=stage.models / stage.method,
    )


if __name__ == "__main__":
    run(main)
