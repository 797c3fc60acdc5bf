"""Defines `tst evaluate`, which scores rewrites and prints the table."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from tst.cli.options import (
    AsJson,
    Dataset,
    Device,
    Encoding,
    Sheet,
    Source,
    StyleColumn,
    Target,
    TextColumn,
)
from tst.errors import TstError


def evaluate(
    prefixes: Annotated[
        list[str] | None,
        Argument(metavar="[PREFIX]...", help="Read PREFIX.<source>-to-<target>.txt."),
    ] = None,
    dataset: Dataset = None,
    published: Annotated[
        bool, Option("--published", help="Add the dataset's published systems.")
    ] = False,
    source: Source = None,
    output: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Their rewrites. May be repeated.")
    ] = None,
    reference: Annotated[
        list[Path] | None, Option(metavar="FILE", help="People's rewrites. May be repeated.")
    ] = None,
    to: Target = None,
    data: Annotated[
        Path | None, Option(metavar="PATH", help="Labelled texts to train the style judges on.")
    ] = None,
    text_column: TextColumn = None,
    style_column: StyleColumn = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    metrics: Annotated[
        str | None, Option(metavar="A,B", help="Or 'all'. Default: all but corpus_perplexity.")
    ] = None,
    against: Annotated[
        str | None, Option(metavar="SYSTEM", help="Test each difference from this row.")
    ] = None,
    table_format: Annotated[
        Literal["markdown", "latex", "csv", "json"], Option("--format", help="What to print.")
    ] = "markdown",
    as_json: AsJson = False,
    details: Annotated[
        Path | None, Option(metavar="FILE", help="Write intervals and signature as JSON.")
    ] = None,
    html: Annotated[
        Path | None, Option(metavar="FILE", help="Write a page for browsing the rewrites.")
    ] = None,
    sentences: Annotated[
        Path | None, Option(metavar="FILE", help="Write each sentence's scores as CSV.")
    ] = None,
    device: Device = None,
) -> None:
    """Score rewrites, on a benchmark or against your own sentences."""
    from tst.api import evaluation
    from tst.api.destinations import check_destination
    from tst.evaluation.results import as_parts
    from tst.storage.files import write_json

    for path, suffix in ((details, ".json"), (html, ".html")):
        # So that a slip cannot overwrite an input.
        if path and path.suffix != suffix:
            raise TstError(f"{path} should end in {suffix}.")
    if details:
        check_destination(details, [source, *(output or ()), *(reference or ()), data])
    results = evaluation.evaluate(
        prefixes or (),
        dataset=dataset,
        published=published,
        source=source,
        output=output or None,
        references=reference or (),
        to=to,
        data=data,
        text_column=text_column,
        style_column=style_column,
        encoding=encoding,
        sheet=sheet,
        metrics=metrics,
        against=against,
        html=html,
        sentences=sentences,
        device=device or "auto",
    )

    from tst.report.tables import FORMATS

    print(FORMATS["json" if as_json else table_format](results), end="")
    if details:
        write_json(details, as_parts(results))
