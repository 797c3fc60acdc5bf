"""Writes down the hashes of the code and the shared artefacts that each method uses.

DVC gives every member of a matrix the same dependencies. Depending on a recipe instead lets each
method rerun when its own code or inputs change, and only then.
"""

from typing import Any

from stages.stage import Stage, run
from tst.errors import TstError
from tst.storage.digests import digest_code, digest_path
from tst.storage.files import atomic_folder, read_json, write_json
from tst.workflow.artefacts import FOR_METHODS, built_by, find_artefact
from tst.workflow.building import modules_of


def main(stage: Stage, methods: list[str]) -> None:
    with atomic_folder(stage.data / "recipes") as folder:
        for name in (f"{step}.{method}" for method in methods for step in ("train", "transfer")):
            write_json(folder / stage.recipe_file(name).name, recipe_of(stage, name))


def shared_inputs(name: str) -> list[str]:
    """Return the shared artefacts that a stage such as `train.ale` reads."""
    needs = [needed for artefact in built_by(name) for needed in find_artefact(artefact).needs]
    return [needed for needed in needs if needed in FOR_METHODS]


def recipe_of(stage: Stage, name: str) -> dict[str, Any]:
    """Return the hashes of that stage's code and shared inputs, as they are now."""
    functions = modules_of(*built_by(name))
    inputs = {needed: digest_path(stage.path(needed)) for needed in shared_inputs(name)}
    return {"functions": functions, "code": digest_code(*functions), "inputs": inputs}


def check_recipe(stage: Stage, name: str) -> None:
    """Refuse to run with code or inputs other than those that DVC will record."""
    if read_json(stage.recipe_file(name)) != recipe_of(stage, name):
        raise TstError(
            f"The code or inputs of {name} differ from its recipe. {stage.way_to_refresh}"
        )


if __name__ == "__main__":
    run(main, "recipes")
