"""List the code and artefacts that one method uses."""

from stages.stage import Stage, run
from tst.workflow.recipe import write_recipes


def main(stage: Stage) -> None:
    write_recipes(
        stage.method,
        stage.artefacts,
        stage.corpus(dict, "steps").get(stage.method),
        train_out=stage.data / "recipes" / f"{stage.method}.train.json",
        transfer_out=stage.data / "recipes" / f"{stage.method}.transfer.json",
    )


if __name__ == "__main__":
    run(main)
