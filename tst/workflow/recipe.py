"""Writes down the code and shared artefacts that one method uses.

DVC gives every member of a matrix the same dependencies. Depending on a recipe instead lets each
method rerun when its own code or inputs change, and only then.
"""

from pathlib import Path

from tst.methods.registry import find_method
from tst.storage.digests import digest_folder
from tst.storage.files import write_json
from tst.storage.source_code import digest_code


def write_recipes(
    name: str, artefacts: dict[str, Path], steps: int | None, train_out: Path, transfer_out: Path
) -> None:
    method = find_method(name)
    train = {
        "function": method.train,
        "code": digest_code(method.train.partition(":")[0]),
        "inputs": {needed: digest_folder(artefacts[needed]) for needed in method.trains_on},
        "overrides": {} if steps is None else {"steps": steps},
    }
    write_json(train_out, train)
    code = digest_code(method.load.partition(":")[0])
    if "index" in method.transfers_with:
        # An index opens its encoder by name, which no import shows.
        code |= digest_code("tst.workflow.index")
    write_json(transfer_out, {"function": method.load, "code": code})
