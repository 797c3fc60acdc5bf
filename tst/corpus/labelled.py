"""Reads a user's texts, by style or in pairs, from a table or a folder with a file per style."""

import logging
import re
import shlex
from collections import Counter
from dataclasses import replace
from pathlib import Path

from tst.errors import TstError
from tst.tables.columns import MAX_STYLES, STYLE_NAMES, TEXT_NAMES, Columns
from tst.tables.table import fold, from_inert_cell, open_table
from tst.tables.user_file import NO_OPTIONS, FileOptions, read_user_lines, suffix_of

# How programs write that a label is missing.
_MISSING = frozenset(["nan", "na", "n/a", "#n/a", "<na>", "null"])
_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,]0+")
_log = logging.getLogger(__name__)


def read_labelled(
    path: Path,
    text_column: str | None = None,
    style_column: str | None = None,
    options: FileOptions = NO_OPTIONS,
) -> dict[str, list[str]]:
    """Return the texts in a table or folder by style. Columns that are not named are guessed.

    Style names are lower-cased, and each text's white space is normalised.
    """
    is_folder = path.is_dir()
    pairs = (
        _read_folder(path, options)
        if is_folder
        else _read_table(path, text_column, style_column, options)
    )
    styles = _styles_of({label for _, label in pairs})
    by_style: dict[str, list[str]] = {}
    skipped: Counter[str] = Counter()
    for raw_text, label in pairs:
        text, style = _tidy(raw_text), styles[label]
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


def read_pairs(
    path: Path, columns: list[str], options: FileOptions = NO_OPTIONS
) -> list[dict[str, str]]:
    """Return each row's texts in `columns`, by style, if it has two or more.

    The headers name the styles.
    """
    styles = [fold(name) for name in columns]
    for name, style in zip(columns, styles, strict=True):
        if styles.count(style) > 1:
            raise TstError(f"Pairs need two different columns, not {name!r} twice.")
    pairs, skipped = [], 0
    with open_table(path, columns, options) as table:
        # Saved pairs have `'-1` over the style -1.
        named = replace(table, header=list(map(from_inert_cell, table.header)))
        places = [named.place_of(name) for name in columns]
        for row in table.rows:
            texts = [_tidy(from_inert_cell(table.text_in(row, place))) for place in places]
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


def read_examples(path: Path, options: FileOptions = NO_OPTIONS) -> list[dict[str, str]]:
    """Return the pairs in a table that holds nothing else. The headers name the styles."""
    with open_table(path, [], options) as table:
        columns = [from_inert_cell(name) for name in table.header if name.strip()]
    if (
        len(columns) < 2
        or min(len(name.split()) for name in columns) > 3
        or not (pairs := read_pairs(path, columns, options))
    ):
        raise TstError(
            f"{path} holds no pairs. Examples need two columns, with their styles as headers."
        )
    return pairs


def _tidy(text: str) -> str:
    """On one line, and without any half of an emoji, which no tokeniser reads."""
    return " ".join(text.encode(errors="ignore").decode().split())


def _styles_of(labels: set[str]) -> dict[str, str]:
    """`1.0` is the style `1` if both stand."""
    folded = {label: fold(_tidy(label)) for label in labels}
    known, styles = set(folded.values()), {}
    for label, style in folded.items():
        whole = _WHOLE_NUMBER.fullmatch(style)
        styles[label] = whole[1] if whole and whole[1] in known else style
    return styles


def _read_folder(folder: Path, options: FileOptions) -> list[tuple[str, str]]:
    files = [path for path in sorted(folder.iterdir()) if suffix_of(path) == ".txt"]
    files = [path for path in files if not path.name.startswith(".")]
    if not files:
        raise TstError(f"{folder} has no .txt file. It needs one per style, such as formal.txt.")
    _log.info(f"Reading one style from each of {', '.join(path.name for path in files)}.")
    return [
        (line, path.name[: path.name.lower().rindex(".txt")])
        for path in files
        for line in read_user_lines(path, options.shared())
    ]


def _read_table(
    path: Path, text_column: str | None, style_column: str | None, options: FileOptions
) -> list[tuple[str, str]]:
    given = [name for name in (text_column, style_column) if name]
    with open_table(path, [*given, *TEXT_NAMES, *STYLE_NAMES], options) as table:
        columns, header = Columns(table), table.header
        text, style = columns.of_texts(text_column), columns.of_styles(style_column)
        if not text_column and (paired := columns.of_pairs()):
            names = shlex.quote(",".join(header[place] for place in paired))
            hint = f"{path} looks like pairs of texts. To learn from those, give --pairs {names}."
            if text is None or style is None or text == style:
                raise TstError(f"{hint} Otherwise, give --text-column and --style-column.")
            _log.warning(hint)
        if text is None or style is None or text == style:
            raise TstError(
                f"Cannot tell the text and the style in {path}. {table.list_columns()} "
                "Name them with --text-column and --style-column."
            )
        table = table if text_column else columns.with_true_header(text)
        named = [repr(header[i]) if table.has_header else i + 1 for i in (text, style)]
        # Files that were joined repeat their header.
        rows = (row for row in table.rows if row.cells != table.header)
        pairs = [(table.text_in(row, text), row.cells[style]) for row in rows]
    _log.info(f"Text is column {named[0]}, and style {named[1]}.")
    missing = {label for label in {label for _, label in pairs} if fold(label) in _MISSING}
    if missing:
        _log.info(f"Taken for a missing style: {', '.join(map(repr, sorted(missing)))}.")
    return [(cell, "" if label in missing else label) for cell, label in pairs]
