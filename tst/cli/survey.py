"""Defines `tst survey make` and `tst survey tally`, by which systems' rewrites are read blind."""

import json
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, BadParameter, Option, Typer

from tst.cli.options import AsJson, Dataset, Encoding, Sheet, Source, Target
from tst.errors import TstError

if TYPE_CHECKING:
    from tst.survey.readings import Readers, Tally
    from tst.survey.shares import Estimate

app = Typer(help="Have rewrites read blind: two systems side by side, or any number by label.")
Key = Annotated[Path, Option(metavar="FILE", help="The key, which raters must not see.")]
_DEFAULT_KEY = Path("survey-key.json")


class Who(StrEnum):
    PEOPLE = "people"
    MODEL = "model"


@app.command()
def make(
    systems: Annotated[
        list[str],
        Argument(metavar="SYSTEM...", help="Prefixes with --dataset, or files with --source."),
    ],
    rate: Annotated[
        bool, Option("--rate", help="Ask for a label on each rewrite, of any number of systems.")
    ] = False,
    dataset: Dataset = None,
    source: Source = None,
    to: Target = None,
    items: Annotated[int, Option(min=1, help="The number of sentences.")] = 100,
    seed: Annotated[int, Option(help="Decides the sample, the order and the sides.")] = 0,
    out: Annotated[Path, Option(metavar="FILE", help="The CSV sheet.")] = Path("survey.csv"),
    key: Key = _DEFAULT_KEY,
    encoding: Encoding = None,
) -> None:
    """Write a blind, shuffled sheet and its key: A/B for two systems, or labels with --rate."""
    if not rate and len(systems) != 2:
        raise BadParameter("an A/B sheet takes two systems. For any other number, add --rate.")
    from tst.api.sentence_sets import CatalogSet, OwnSet
    from tst.evaluation.rewrites import Pooled
    from tst.survey.rating_sheet import INSTRUCTIONS, make_rating
    from tst.survey.sheet import make_survey
    from tst.tables.user_file import FileOptions

    options = FileOptions(encoding, are_shared=True)
    if dataset and not (source or to):
        rows = CatalogSet(dataset).read(systems, options)
    elif source and to and not dataset:
        rows = OwnSet.of(source, [], to, options).read(systems, options)
    else:
        raise TstError("Give either --dataset, or --source and --to.")
    if rate:
        sentences, rewrites = make_rating(rows, items, seed, out, key, dataset)
        size = f"{_count(rewrites, 'rewrite')} of {_count(sentences, 'sentence')}"
        print(f"Give each reader a copy of {out} ({size}), and keep {key} from them.")
        print(INSTRUCTIONS)
        return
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
    readers: Annotated[Who | None, Option(help="Who filled the sheets in.")] = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Save the JSON too. Needs --readers.")
    ] = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> None:
    """Count the preferences or the labels in filled sheets."""
    from tst.storage.files import write_text
    from tst.survey import tally as counting
    from tst.survey.keys import RatingKey, read_key
    from tst.survey.rating_tally import tally_ratings
    from tst.survey.readings import READ_BY
    from tst.tables.user_file import FileOptions

    options = FileOptions(encoding, sheet, are_shared=True)
    if out and not readers:
        raise TstError("A saved tally says who read. Add --readers people or --readers model.")
    if out and out.resolve() in {path.resolve() for path in (key, *sheets)}:
        raise TstError(f"--out would overwrite {out}. Name another file.")
    who: Readers = readers.value if readers else "not stated"
    if isinstance(content := read_key(key), RatingKey):
        result = tally_ratings(sheets, content, who, options)
        saved, shown = result.as_json(), _ratings_as_markdown(result)
    else:
        table = counting.tally(sheets, key, options)
        shown = _preferences_as_markdown(table)
        if readers:
            # Under each question, since scripts take every top-level key for a question.
            table = {question: one | {"readers": who} for question, one in table.items()}
            shown += f"\nThese figures are {READ_BY[who]}.\n"
        saved = json.dumps(table, indent=1) + "\n"
    if out:
        write_text(out, saved)
    print(saved if as_json else shown, end="")


def _preferences_as_markdown(table: dict[str, dict[str, Any]]) -> str:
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


def _ratings_as_markdown(result: "Tally") -> str:
    from tst.report.tables import markdown_cells
    from tst.survey.rating_sheet import LABELS
    from tst.survey.readings import READ_BY

    parts = [
        f"{_count(result.sheets, 'sheet')} with {_count(result.rewrites, 'rewrite')} of "
        f"{_count(result.sentences, 'sentence')}, {READ_BY[result.readers]}: "
        f"{result.answers} answered, {result.unanswered} unanswered.\n"
        "Figures are in per cent, with 95% intervals over sentences.\n"
    ]
    rows = []
    for name, one in result.systems.items():
        read = one.shares["good"].sentences if one.shares else 0
        rows.append([name, *(_cell(one.shares.get(label)) for label in LABELS), str(read)])
    parts.append(markdown_cells(["system", *LABELS, "sentences"], rows))
    if len(directions := list(next(iter(result.systems.values())).labels)) > 1:
        rows = [
            [name, *(_cell(one.good_by_direction.get(direction)) for direction in directions)]
            for name, one in result.systems.items()
        ]
        parts.append(markdown_cells(["good", *directions], rows))
    if result.differences:
        rows = [
            [f"{one.first} minus {one.second}", _cell(one, "+"), str(one.sentences)]
            for one in result.differences
        ]
        parts.append(markdown_cells(["paired difference", "good", "sentences"], rows))
    if result.agreement:
        subjects = {"labels": "the four labels", "good": "good or not"}
        rows = [
            [
                subjects[on],
                f"{one['agreement']:.1f}",
                f"{one['alpha']:.2f}" if "alpha" in one else "",
            ]
            for on, one in result.agreement.items()
        ]
        parts.append(
            markdown_cells(["agreement on", "readers agree", "Krippendorff's alpha"], rows)
        )
    return "\n".join(parts)


def _cell(one: "Estimate | None", sign: str = "") -> str:
    if one is None:
        return ""
    low, high = one.interval
    return f"{one.percent:{sign}.1f} ({low:{sign}.1f} to {high:{sign}.1f})"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
