"""Prints a dataset's headline scores, and their change from a commit."""

import argparse
import json
import subprocess
from pathlib import Path
from typing import Any

from stages.stage import PARAMS, plain_errors
from tst.config import read_yaml
from tst.errors import TstError
from tst.report.tables import headline_table, written_examples_note
from tst.storage.files import read_json
from tst.survey.good_column import plain_notes, read_readings, scores_with_good
from tst.workflow.params import Params


def table(dataset: str, revision: str) -> str:
    """Return the table of `dataset`, and below it the changes from `revision` if one is given."""
    folder = Path("metrics", dataset)
    if not (folder / "summary.json").exists():
        scored = ", ".join(sorted(one.parent.name for one in folder.parent.glob("*/summary.json")))
        raise TstError(f"{dataset} has no scores yet. Those that have: {scored or 'none'}.")
    scores = read_json(folder / "summary.json")
    readings = read_readings(folder, scores)
    written = "".join(f"{note}\n" for note in written_examples_note(folder, scores))
    headline = headline_table(scores_with_good(scores, readings), dataset)
    parts = [headline + written + plain_notes(readings)]
    if revision:
        if (earlier := _at(revision, folder / "summary.json")) is None:
            raise TstError(f"git has no {folder / 'summary.json'} at {revision}.")
        parts.append(headline_table(scores, f"change from {revision}", earlier))
        notes = [f"{name} is new." for name in scores if name not in earlier]
        notes += [f"{name} is gone." for name in earlier if name not in scores]
        notes += _unlike_signatures(folder / "signature.json", revision)
        parts += ["".join(f"{note}\n" for note in notes)] if notes else []
    return "\n".join(parts)


def _unlike_signatures(path: Path, revision: str) -> list[str]:
    now, then = read_json(path) if path.exists() else {}, _at(revision, path) or {}
    names = [name for name in now if name != "tst" and then.get(name, now[name]) != now[name]]
    return [
        f"The signature of {name} has changed, so those scores do not compare." for name in names
    ]


def _at(revision: str, path: Path) -> Any:
    command = ["git", "show", "--end-of-options", f"{revision}:./{path.as_posix()}"]
    done = subprocess.run(command, capture_output=True)
    return None if done.returncode else json.loads(done.stdout)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dataset", default="")
    parser.add_argument("--revision", default="")
    given = parser.parse_args()
    with plain_errors():
        listed = given.dataset or Params(read_yaml(PARAMS)).get(list[str], "datasets")
        names = [listed] if isinstance(listed, str) else listed
        print("\n".join(table(name, given.revision) for name in names), end="")
