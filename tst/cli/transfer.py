"""Defines `tst transfer` and `tst prompt`, which rewrite a file or standard input."""

import shutil
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from tst.cli.options import Device, Examples, Llm, TextColumn, Url
from tst.errors import TstError

File = Annotated[Path | None, Argument(help="Plain lines or a table. Default: standard input.")]
From = Annotated[
    str | None,
    Option("--from", metavar="STYLE", help="The input's style, or 'other'. Default: judged."),
]
Strength = Annotated[float, Option(help="From 0, which changes nothing, to 1.")]
Out = Annotated[Path | None, Option(metavar="FILE", help="Default: standard output.")]


def transfer(
    model: Annotated[Path, Argument(help="A folder from tst train.")],
    to: Annotated[str, Option(metavar="STYLE", help="The style to write in.")],
    file: File = None,
    source: From = None,
    strength: Strength = 0.5,
    attributes: Annotated[
        str | None, Option(metavar="WORDS", help="Words for g-gst to work in.")
    ] = None,
    text_column: TextColumn = None,
    out: Out = None,
    device: Device = None,
) -> None:
    """Rewrite text into a style, with a trained model."""
    if out and out.resolve().is_relative_to(model.resolve()):
        raise TstError(f"{out} is inside the model's folder. Name another place.")
    files = _Files(file, text_column, out)

    from tst.api.model import load

    loaded = load(model, device=device or "auto")
    rewrite = partial(
        loaded.rewrite, to=to, source=source, strength=strength, attributes=attributes
    )
    # So that a wrong style is refused even before any input comes.
    rewrite([])
    files.rewrite_with(rewrite)


def prompt(
    to: Annotated[
        str, Option(metavar="STYLE", help="A name, such as formal, or a description of the style.")
    ],
    file: File = None,
    examples: Examples = None,
    llm: Llm = None,
    url: Url = None,
    source: From = None,
    strength: Strength = 0.5,
    text_column: TextColumn = None,
    out: Out = None,
    device: Device = None,
) -> None:
    """Rewrite text into a style, with a language model and no training."""
    if out and examples and out.exists() and examples.exists() and out.samefile(examples):
        raise TstError(f"{out} holds the examples, which would be lost. Name another file.")
    files = _Files(file, text_column, out)

    from tst.api.prompting import PromptedStyle

    style = PromptedStyle(to, examples, llm, url, source, strength, device or "auto")
    files.rewrite_with(style.rewrite)


class _Files:
    """The input and the output, which are checked before any model is loaded."""

    def __init__(self, file: Path | None, text_column: str | None, out: Path | None) -> None:
        from tst.tables.records import TABLES

        self.file = file = None if file == Path("-") else file
        self.text_column, self.out = text_column, out
        if file and not file.exists():
            raise TstError(f"There is no file {file}.")
        if out and out.exists():
            if not out.is_file():
                raise TstError(f"{out} is not a plain file. Name a file, or leave out --out.")
            read = file or Path("/dev/stdin")
            if read.exists() and out.samefile(read):
                raise TstError(f"{out} is the input, which would be lost. Name another file.")
        self.is_table = bool(text_column or (file and file.suffix.lower() in TABLES))
        if out and not self.is_table and out.suffix.lower() in TABLES:
            raise TstError(
                f"Plain lines are written as plain lines, not as {out.suffix}. Use .txt."
            )

    def rewrite_with(self, rewrite: Callable[[list[str]], Any]) -> None:
        from tst.api.rewrite_file import rewrite_lines, rewrite_table

        if not self.is_table:
            rewrite_lines(rewrite, self.file, self.out)
        elif self.file:
            rewrite_table(rewrite, self.file, self.text_column, self.out)
        else:
            with tempfile.NamedTemporaryFile(suffix=".csv") as piped:
                shutil.copyfileobj(sys.stdin.buffer, piped)
                piped.flush()
                rewrite_table(rewrite, Path(piped.name), self.text_column, self.out)
