"""A user's texts by style, from a table or from a folder with one text file per style."""

import logging
from collections import Counter
from pathlib import Path

from tst.corpus.columns import (
    MAX_STYLES,
    STYLE_NAMES,
    TEXT_NAMES,
    find_style_column,
    find_text_column,
)
from tst.errors import TstError
from tst.storage.decoding import read_user_lines
from tst.storage.limits import check_text_length
from tst.storage.tables import fold, open_table

_log = logging.getLogger(__name__)


def read_labelled(
    path: Path, text_column: str | None = None, style_column: str | None = None
) -> dict[str, list[str]]:
    """Style names are lower-cased, and each text's white space is normalised."""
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
