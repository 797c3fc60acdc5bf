"""Runs the `tst` command in this process."""

import io
import shlex
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

import pytest

from tst.cli.main import main


class Outcome(NamedTuple):
    status: int
    output: str
    error: str


def tst(arguments):
    output, error = io.StringIO(), io.StringIO()
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(output), redirect_stderr(error):
        patch.setattr(sys, "argv", ["tst", *shlex.split(arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
    code = ended.value.code
    if isinstance(code, str):
        return Outcome(1, output.getvalue(), f"{error.getvalue()}{code}\n")
    return Outcome(code or 0, output.getvalue(), error.getvalue())
