"""Defines `tst transfer` and `tst prompt`, which rewrite a file or standard input."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tst.cli.options import Device, Encoding, Examples, Llm, Sheet, TextColumn, Url
from tst.errors import TstError

File = Annotated[Path | None, Argument(help="Plain lines or a table. Default: standard input.")]
From = Annotated[
    str | None,
    Option("--from", metavar="STYLE", help="The input's style, or 'other'. Default: judged."),
]
Strength = Annotated[float, Option(help="From 0, which changes nothing, to 1.")]
Keep = Annotated[
    list[str] | None, Option(metavar="TERM", help="Never change this, in any case. May repeat.")
]
NoProtect = Annotated[
    bool, Option("--no-protect", help="Do not guess that words with capitals are names.")
]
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
    keep: Keep = None,
    no_protect: NoProtect = False,
    text_column: TextColumn = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    out: Out = None,
    device: Device = None,
) -> None:
    """Rewrite text into a style, with a trained model."""
    if out and out.resolve().is_relative_to(model.resolve()):
        raise TstError(f"{out} is inside the model's folder. Name another place.")

    from tst.api.model import open_rewriting
    from tst.api.rewrite_file import Job, rewrite_file
    from tst.storage.digests import digest_file
    from tst.storage.model_folder import MANIFEST
    from tst.tables.user_file import FileOptions

    asked = {"to": to, "source": source, "strength": strength, "attributes": attributes}
    options = asked | {"keep": keep or [], "protect": not no_protect}
    job = Job(_named(file), out, text_column, FileOptions(encoding, sheet), rows_per_batch=128)
    weights = (model / MANIFEST).is_file() and digest_file(model / MANIFEST)
    rewrite_file(
        job, partial(open_rewriting, model, device or "auto", **options), [weights, options]
    )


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
    keep: Keep = None,
    no_protect: NoProtect = False,
    text_column: TextColumn = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    out: Out = None,
    device: Device = None,
) -> None:
    """Rewrite text into a style, with a language model and no training."""
    if out and examples and out.exists() and examples.exists() and out.samefile(examples):
        raise TstError(f"{out} holds the examples, which would be lost. Name another file.")

    from tst.api.prompting import PromptedStyle
    from tst.api.rewrite_file import Job, rewrite_file
    from tst.tables.user_file import FileOptions

    style = PromptedStyle(
        to,
        examples,
        llm,
        url,
        source,
        strength,
        device or "auto",
        keep or [],
        not no_protect,
        encoding,
    )
    job = Job(_named(file), out, text_column, FileOptions(encoding, sheet), rows_per_batch=48)
    rewrite_file(job, style.open, style.identity)


def _named(file: Path | None) -> Path | None:
    return None if file == Path("-") else file
