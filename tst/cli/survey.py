"""Defines `tst survey make` and `tst survey tally`, by which people compare two systems blind."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from tst.cli.options import AsJson, Dataset, Source, Target
from tst.errors import TstError

app = Typer(help="Ask people which of two systems is better.")
Key = Annotated[Path, Option(metavar="FILE", help="The key, which raters must not see.")]
_DEFAULT_KEY = Path("survey-key.json")


@app.command()
def make(
    systems: Annotated[
        tuple[str, str],
        Argument(metavar="FIRST SECOND", help="Prefixes with --dataset, or files with --source."),
    ],
    dataset: Dataset = None,
    source: Source = None,
    to: Target = None,
    items: Annotated[int, Option(min=1, help="The number of sentences.")] = 100,
    seed: Annotated[int, Option(help="Decides the sample, the order and the sides.")] = 0,
    out: Annotated[Path, Option(metavar="FILE", help="The CSV sheet.")] = Path("survey.csv"),
    key: Key = _DEFAULT_KEY,
) -> None:
    """Write a blind, shuffled A/B sheet, and its key."""
    from tst.api.sentence_sets import CatalogSet, OwnSet
    from tst.evaluation.rewrites import Pooled
    from tst.survey.sheet import make_survey

    if dataset and not (source or to):
        rows = CatalogSet(dataset).read(systems)
    elif source and to and not dataset:
        rows = OwnSet.of(source, [], to).read(systems)
    else:
        raise TstError("Give either --dataset, or --source and --to.")
    if len(rows) != 2:
        raise TstError("Name two different systems.")
    count = make_survey({name: Pooled.of(one) for name, one in rows.items()}, items, seed, out, key)
    print(
        f"Give each rater a copy of {out} ({count} items), and keep {key} from them. They write "
        "A, B or neither under content, fluency, style and overall."
    )


@app.command()
def tally(
    sheets: Annotated[list[Path], Argument(metavar="SHEET...", help="One filled sheet per rater.")],
    key: Key = _DEFAULT_KEY,
    as_json: AsJson = False,
) -> None:
    """Count the preferences in filled sheets."""
    from tst.survey import tally as counting

    table = counting.tally(sheets, key)
    print(json.dumps(table, indent=1) + "\n" if as_json else _as_markdown(table), end="")


def _as_markdown(table: dict[str, dict[str, Any]]) -> str:
    from tst.report.tables import markdown_cells

    columns = list(table.values())
    rows = [
        [f"{name} (%)", *(f"{one['preferred'][name]:.1f}" for one in columns)]
        for name in columns[0]["preferred"]
    ]
    for name, label, form in (
        ("answers", "answers", "d"),
        ("unanswered", "unanswered", "d"),
        ("agreement", "raters agree (%)", ".1f"),
        ("alpha", "Krippendorff's alpha", ".2f"),
    ):
        if any(name in one for one in columns):
            rows.append([label, *(f"{one[name]:{form}}" if name in one else "" for one in columns)])
    return markdown_cells(["preferred", *table], rows)
