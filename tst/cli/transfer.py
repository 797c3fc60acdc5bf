"""Defines `tst transfer` and `tst prompt`, which rewrite a file or standard input."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from tst.cli.options import Device, Encoding, Examples, Llm, Sheet, TextColumn, Url
from tst.errors import TstError

# In a batch. A kill loses at most one batch's work.
_ROWS, _PROMPTED_ROWS = 256, 48
Model = Annotated[str, Argument(help="A folder from tst train, or its id on the Hugging Face Hub.")]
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
Alternatives = Annotated[
    int | None, Option(metavar="N", help="Give up to N different rewrites, best first.")
]
MinQuality = Annotated[
    float | None,
    Option(metavar="X", help="Keep the source if the model rates its rewrite below X, of 0 to 1."),
]
Attributes = Annotated[str | None, Option(metavar="WORDS", help="Words for g-gst to work in.")]
Out = Annotated[Path | None, Option(metavar="FILE", help="Default: standard output.")]


def transfer(
    model: Model,
    to: Annotated[str, Option(metavar="STYLE", help="The style to write in.")],
    file: File = None,
    source: From = None,
    strength: Strength = 0.5,
    attributes: Attributes = None,
    keep: Keep = None,
    no_protect: NoProtect = False,
    alternatives: Alternatives = None,
    min_quality: MinQuality = None,
    text_column: TextColumn = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    out: Out = None,
    device: Device = None,
) -> None:
    """Rewrite text into a style, with a trained model."""
    if out and out.resolve().is_relative_to(Path(model).resolve()):
        raise TstError(f"{out} is inside the model's folder. Name another place.")

    from tst.api.hub import find_model
    from tst.api.model import open_rewriting
    from tst.api.requests import make_request
    from tst.api.rewrite_file import Job, rewrite_file
    from tst.storage.digests import digest_file
    from tst.storage.model_folder import MANIFEST
    from tst.tables.user_file import FileOptions

    options = request_options(strength, keep, no_protect, alternatives, min_quality)
    asked = make_request(to, source, **options)
    asks_quality = (alternatives, min_quality) != (None, None)
    reading = FileOptions(encoding, sheet)
    job = Job(_named(file), out, text_column, reading, _ROWS, asked.alternatives, asks_quality)
    folder = find_model(model)
    weights = (folder / MANIFEST).is_file() and digest_file(folder / MANIFEST)
    opening = partial(open_rewriting, folder, device or "auto", asked, attributes)
    rewrite_file(job, opening, [weights, asdict(asked), attributes])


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
    alternatives: Alternatives = None,
    min_quality: MinQuality = None,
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

    options = request_options(strength, keep, no_protect, alternatives, min_quality)
    style = PromptedStyle(to, examples, llm, url, source, device or "auto", encoding, **options)
    reading = FileOptions(encoding, sheet)
    job = Job(_named(file), out, text_column, reading, _PROMPTED_ROWS, options["alternatives"])
    rewrite_file(job, style.open, style.identity)


def request_options(
    strength: float,
    keep: list[str] | None,
    no_protect: bool,
    alternatives: int | None,
    min_quality: float | None,
) -> dict[str, Any]:
    """Return these flags as the keyword arguments of `rewrite`."""
    return {
        "strength": strength,
        "keep": keep or [],
        "protect": not no_protect,
        "alternatives": 1 if alternatives is None else alternatives,
        "min_quality": min_quality or 0.0,
    }


def _named(file: Path | None) -> Path | None:
    return None if file == Path("-") else file
