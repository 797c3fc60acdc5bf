"""Finds a table's text and style columns, where that is obvious."""

from collections.abc import Callable, Sequence

from tst.storage.tables import Table, fold

TEXT_NAMES = ("text", "sentence", "review", "content", "comment", "message", "body")
STYLE_NAMES = ("style", "label", "sentiment", "class", "tone", "category")
MAX_STYLES = 50
Cells = Sequence[list[str]]  # (row, column)


def find_text_column(table: Table, rows: Cells, given: str | None) -> int | None:
    if len(table.header) == 1 and not given:
        return 0
    return _choose(table, rows, given, TEXT_NAMES, _holds_sentences)


def find_style_column(table: Table, rows: Cells, given: str | None) -> int | None:
    return _choose(table, rows, given, STYLE_NAMES, _holds_labels)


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
