"""Checks params.yaml, and sets its dataset, profile and methods if they are given."""

import argparse
import re
from collections.abc import Sequence

from stages.stage import PARAMS, plain_errors
from tst.config import read_yaml
from tst.storage.files import read_text, write_text
from tst.workflow.checks import check_params
from tst.workflow.params import Params


def set_experiment(dataset: str, profile: str, methods: Sequence[str] = ()) -> None:
    """Write the values that are not empty into params.yaml, if the result is valid."""
    params, text = read_yaml(PARAMS), read_text(PARAMS)
    if dataset:
        params["datasets"] = [dataset]
        text = _replace_value(text, "datasets", f"[{dataset}]")
    if profile:
        params["profile"] = profile
        text = _replace_value(text, "profile", profile)
    if methods:
        params["methods"] = list(methods)
        text = _replace_value(text, "methods", f"[{', '.join(methods)}]")
    check_params(Params(params))
    if text != read_text(PARAMS):
        write_text(PARAMS, text)


def _replace_value(text: str, key: str, value: str) -> str:
    """Edits the text, since loading and dumping would lay the whole file out anew."""
    entry = re.compile(rf"^{key}\s*:(?:\s*\[[^\]]*\]|.*(?:\n[ -].*)*)", re.MULTILINE)
    line = f"{key}: {value}"
    return entry.sub(lambda _: line, text) if entry.search(text) else f"{text}\n{line}\n"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dataset", default="")
    parser.add_argument("--profile", default="")
    parser.add_argument("--methods", default=[], type=lambda text: text.replace(",", " ").split())
    with plain_errors():
        set_experiment(**vars(parser.parse_args()))
