"""Defines `tst transfer`, which rewrites a file or standard input with a trained model."""

import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tst.cli.options import Device, TextColumn
from tst.errors import TstError


def transfer(
    model: Annotated[Path, Argument(help="A folder from tst train.")],
    to: Annotated[str, Option(metavar="STYLE", help="The style to write in.")],
    file: Annotated[
        Path | None, Argument(help="Plain lines or a table. Default: standard input.")
    ] = None,
    source: Annotated[
        str | None,
        Option("--from", metavar="STYLE", help="The input's style, or 'other'. Default: judged."),
    ] = None,
    strength: Annotated[float, Option(help="From 0, which changes nothing, to 1.")] = 0.5,
    attributes: Annotated[
        str | None, Option(metavar="WORDS", help="Words for g-gst to work in.")
    ] = None,
    text_column: TextColumn = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="Default: standard output.")] = None,
    device: Device = None,
) -> None:
    """Rewrite text into a style."""
    from tst.tables.records import TABLES

    file = None if file == Path("-") else file
    _check_files(model, file, out)
    is_table = bool(text_column or (file and file.suffix.lower() in TABLES))
    if out and not is_table and out.suffix.lower() in TABLES:
        raise TstError(f"Plain lines are written as plain lines, not as {out.suffix}. Use .txt.")

    from tst.api.model import load
    from tst.api.rewrite_file import rewrite_lines, rewrite_table

    loaded = load(model, device=device or "auto")
    rewrite = partial(
        loaded.rewrite, to=to, source=source, strength=strength, attributes=attributes
    )
    # So that a wrong style is refused even before any input comes.
    rewrite([])
    if not is_table:
        rewrite_lines(rewrite, file, out)
    elif file:
        rewrite_table(rewrite, file, text_column, out)
    else:
        with tempfile.NamedTemporaryFile(suffix=".csv") as piped:
            shutil.copyfileobj(sys.stdin.buffer, piped)
            piped.flush()
            rewrite_table(rewrite, Path(piped.name), text_column, out)


def _check_files(model: Path, file: Path | None, out: Path | None) -> None:
    if file and not file.exists():
        raise TstError(f"There is no file {file}.")
    if out and out.exists():
        if not out.is_file():
            raise TstError(f"{out} is not a plain file. Name a file, or leave out --out.")
        read = file or Path("/dev/stdin")
        if read.exists() and out.samefile(read):
            raise TstError(f"{out} is the input, which would be lost. Name another file.")
    if out and out.resolve().is_relative_to(model.resolve()):
        raise TstError(f"{out} is inside the model's folder. Name another place.")
