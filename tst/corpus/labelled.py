"""Reads a user's texts, by style or in pairs, from a table or a folder with a file per style."""

import logging
import shlex
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from tst.errors import TstError
from tst.tables.decoding import read_user_lines
from tst.tables.limits import check_text_length
from tst.tables.table import Table, fold, from_inert_cell, open_table

Cells = Sequence[list[str]]  # (row, column)

# The usual headings, by which a column is recognised.
TEXT_NAMES = ("text", "sentence", "review", "content", "comment", "message", "body")
STYLE_NAMES = ("style", "label", "sentiment", "class", "tone", "category")
MAX_STYLES = 50
_ROWS_SAMPLED, _COLUMNS_COMPARED = 200, 10
_log = logging.getLogger(__name__)


def read_labelled(
    path: Path, text_column: str | None = None, style_column: str | None = None
) -> dict[str, list[str]]:
    """Return the texts in a table or folder by style. Columns that are not named are guessed.

    Style names are lower-cased, and each text's white space is normalised.
    """
    pairs = _read_folder(path) if path.is_dir() else _read_table(path, text_column, style_column)
    by_style: dict[str, list[str]] = {}
    skipped: Counter[str] = Counter()
    for number, (raw_text, raw_style) in enumerate(pairs, start=1):
        check_text_length(raw_text, f"Text {number} of {path}")
        text, style = " ".join(raw_text.split()), fold(raw_style)
        if text and style:
            by_style.setdefault(style, []).append(text)
        else:
            skipped["without a style" if text else "without text" if style else "empty"] += 1
    if skipped:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in skipped.items())
        _log.info(f"Skipped rows of {path}: {reasons}.")
    if len(by_style) > MAX_STYLES:
        raise TstError(
            f"{path} has {len(by_style):,} styles, and the limit is {MAX_STYLES}. "
            "Check --style-column."
        )
    if len(by_style) < 2:
        found = "".join(f"{len(texts):,} texts, all {name!r}" for name, texts in by_style.items())
        raise TstError(f"{path} has {found or 'no labelled text'}. Two styles or more are needed.")
    return dict(sorted(by_style.items()))


def read_pairs(path: Path, columns: list[str]) -> list[dict[str, str]]:
    """Return each row's texts in `columns`, by style, if it has two or more.

    The headers name the styles.
    """
    styles = [fold(name) for name in columns]
    for name, style in zip(columns, styles, strict=True):
        if styles.count(style) > 1:
            raise TstError(f"Pairs need two different columns, not {name!r} twice.")
    pairs, skipped = [], 0
    with open_table(path, columns) as table:
        # Saved pairs have `'-1` over the style -1.
        named = replace(table, header=list(map(from_inert_cell, table.header)))
        places = [named.place_of(name) for name in columns]
        for row in table.rows:
            for place in places:
                check_text_length(row.cells[place], f"Row {row.number} of {path}")
            texts = [" ".join(from_inert_cell(row.cells[place]).split()) for place in places]
            pair = {style: text for style, text in zip(styles, texts, strict=True) if text}
            if len(pair) < 2:
                skipped += 1
            elif row.cells != table.header:
                pairs.append(pair)
    if skipped:
        needed = "both" if len(columns) == 2 else "two"
        _log.info(f"Skipped rows of {path}: {skipped:,} without {needed} texts.")
    for name, style in zip(columns, styles, strict=True):
        if pairs and not any(style in pair for pair in pairs):
            raise TstError(f"No row of {path} has a text under {name!r} and another beside it.")
    return pairs


def read_examples(path: Path) -> list[dict[str, str]]:
    """Return the pairs in a table that holds nothing else. The headers name the styles."""
    with open_table(path, []) as table:
        columns = [from_inert_cell(name) for name in table.header if name.strip()]
    if (
        len(columns) < 2
        or min(len(name.split()) for name in columns) > 3
        or not (pairs := read_pairs(path, columns))
    ):
        raise TstError(
            f"{path} holds no pairs. Examples need two columns, with their styles as headers."
        )
    return pairs


def find_text_column(table: Table, rows: Cells, given: str | None) -> int | None:
    """Return the index of the `given` column, or else of the texts' column. None if unclear."""
    if len(table.header) == 1 and not given:
        return 0
    return _choose(table, rows, given, TEXT_NAMES, _holds_sentences)


def find_style_column(table: Table, rows: Cells, given: str | None) -> int | None:
    """Return the index of the `given` column, or else of the styles' column. None if unclear."""
    return _choose(table, rows, given, STYLE_NAMES, _holds_labels)


def _read_folder(folder: Path) -> list[tuple[str, str]]:
    files = [path for path in sorted(folder.iterdir()) if path.suffix.lower() == ".txt"]
    files = [path for path in files if not path.name.startswith(".")]
    if not files:
        raise TstError(f"{folder} has no .txt file. It needs one per style, such as formal.txt.")
    _log.info(f"Reading one style from each of {', '.join(path.name for path in files)}.")
    return [(line, path.stem) for path in files for line in read_user_lines(path)]


def _read_table(
    path: Path, text_column: str | None, style_column: str | None
) -> list[tuple[str, str]]:
    given = [name for name in (text_column, style_column) if name]
    with open_table(path, [*given, *TEXT_NAMES, *STYLE_NAMES]) as table:
        rows = [row.cells for row in table.rows]
    text = find_text_column(table, rows, text_column)
    style = find_style_column(table, rows, style_column)
    if not text_column and (paired := _paired_columns(table, rows)):
        hint = f"{path} looks like pairs of texts. To learn from those, give --pairs {paired}."
        if text is None or style is None or text == style:
            raise TstError(f"{hint} Otherwise, give --text-column and --style-column.")
        _log.warning(hint)
    if text is None or style is None or text == style:
        raise TstError(
            f"Cannot tell the text and the style in {path}. {table.list_columns()} "
            "Name them with --text-column and --style-column."
        )
    if fold(table.header[style]) in {fold(row[style]) for row in rows} - {"", *STYLE_NAMES}:
        _log.info(f"{path} has no header. Text is column {text + 1}, and style {style + 1}.")
        rows.insert(0, table.header)
    else:
        _log.info(f"Text is column {table.header[text]!r}, and style {table.header[style]!r}.")
    return [(row[text], row[style]) for row in rows if row != table.header or row is table.header]


def _paired_columns(table: Table, rows: Cells) -> str | None:
    """The headers of two columns of sentences, in which a row's texts share many words."""
    sample = rows[:_ROWS_SAMPLED]
    columns = [[fold(row[place]) for row in sample] for place in range(len(table.header))]
    prose = [i for i, cells in enumerate(columns) if cells and _holds_sentences(cells)]
    for first, second in combinations(prose[:_COLUMNS_COMPARED], 2):
        words = [
            (set(row[first].lower().split()), set(row[second].lower().split())) for row in sample
        ]
        shared = sum(len(one & other) for one, other in words)
        if shared >= 0.1 * sum(len(one | other) for one, other in words):
            return shlex.quote(f"{table.header[first]},{table.header[second]}")
    return None


def _choose(
    table: Table,
    rows: Cells,
    given: str | None,
    names: tuple[str, ...],
    suits: Callable[[list[str]], bool],
) -> int | None:
    """The only column with a usual name, or else the only one with suitable cells."""
    if given:
        return table.place_of(given)
    named = [place for place, name in enumerate(table.header) if fold(name) in names]
    if len(named) == 1:
        return named[0]
    places = named or range(len(table.header))
    columns = {place: [fold(row[place]) for row in rows if row[place].strip()] for place in places}
    suited = [place for place, cells in columns.items() if cells and suits(cells)]
    return suited[0] if len(suited) == 1 else None


def _holds_sentences(cells: list[str]) -> bool:
    return sum(len(cell.split()) for cell in cells) >= 3 * len(cells) and not _holds_labels(cells)


def _holds_labels(cells: list[str]) -> bool:
    return 2 <= len(set(cells)) <= min(MAX_STYLES, len(cells) / 3)
