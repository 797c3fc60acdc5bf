"""Defines the options that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Option

Dataset = Annotated[str | None, Option(metavar="NAME", help="A dataset, such as yelp-small.")]
Source = Annotated[Path | None, Option(metavar="FILE", help="Your own sentences, one per line.")]
Target = Annotated[str | None, Option(metavar="STYLE", help="The style that outputs should have.")]
TextColumn = Annotated[str | None, Option(metavar="NAME", help="The table's column of texts.")]
StyleColumn = Annotated[str | None, Option(metavar="NAME", help="The table's column of styles.")]
Device = Annotated[
    str | None, Option(metavar="NAME", help="cpu, cuda or mps. Default: CUDA if there is a GPU.")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Examples = Annotated[
    Path | None, Option(metavar="PAIRS", help="A table of example pairs, with styles as headers.")
]
Llm = Annotated[
    str | None,
    Option(metavar="NAME", help="A chat model or its folder. Default: SmolLM2-1.7B-Instruct."),
]
Url = Annotated[
    str | None,
    Option(metavar="URL", help="An OpenAI-compatible server to ask. Its key is in TST_API_KEY."),
]
Encoding = Annotated[
    str | None,
    Option(metavar="NAME", help="Such as cp1251. Default: UTF-8, UTF-16 or Windows-1252."),
]
Sheet = Annotated[
    str | None, Option(metavar="NAME", help="A workbook's sheet. Default: the first with a table.")
]
