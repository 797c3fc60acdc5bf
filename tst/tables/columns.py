"""Finds a table's columns of texts and of styles, and whether its first row is a header at all."""

import logging
from collections.abc import Callable, Sequence
from itertools import combinations, islice

import regex

from tst.errors import TstError
from tst.tables.table import KEYED, Table, fold

# The usual headings, by which a column is recognised.
TEXT_NAMES = ("text", "sentence", "review", "content", "comment", "message", "body")
STYLE_NAMES = ("style", "label", "sentiment", "class", "tone", "category")
MAX_STYLES = 50
_CELLS_SAMPLED, _CHARACTERS_SAMPLED, _COLUMNS_COMPARED = 20_000, 500, 10
_NUMBER = regex.compile(r"[-+]?\d[\d.,:/ -]*")
_YEAR = regex.compile(r"(19|20)\d\d")
_log = logging.getLogger(__name__)


class Columns:
    """A sample of each column's cells, folded."""

    def __init__(self, table: Table, first: int | None = None) -> None:
        """The sample is drawn from all the rows, or from the `first` so many."""
        rows: list[list[str]] = []
        # Every so many rows, since a file may be sorted by its style.
        step, most = 1, max(20, _CELLS_SAMPLED // len(table.header))
        for place, row in enumerate(islice(table.rows, first)):
            if place % step == 0 and row.cells != table.header:
                rows.append([cell[:_CHARACTERS_SAMPLED] for cell in row.cells])
            if len(rows) > most:
                rows, step = rows[::2], 2 * step
        self._table, self._rows = table, [list(map(fold, row)) for row in rows]
        self._cells = [[x[i] for x in self._rows if x[i]] for i in range(len(table.header))]
        self._prose = [i for i, cells in enumerate(self._cells) if _holds_sentences(cells)]

    def of_texts(self, given: str | None) -> int | None:
        """Return the index of the `given` column, or else of the texts'. None if unclear."""
        if given or len(self._cells) == 1:
            return self._table.place_of(given) if given else 0
        places = [i for i in range(len(self._cells)) if not self._is_outdone(i)]
        chosen = self._choose(places, TEXT_NAMES, _holds_sentences)
        # A few comments may yet be what the user means.
        is_in_doubt = any(
            fold(name) in TEXT_NAMES and not (cells and all(map(_is_id, cells)))
            for name, cells in zip(self._table.header, self._cells, strict=True)
        )
        if chosen is not None and is_in_doubt and not self._ends_in(chosen, TEXT_NAMES):
            return None
        return chosen

    def of_styles(self, given: str | None) -> int | None:
        """Return the index of the `given` column, or else of the styles'. None if unclear."""
        if given:
            return self._table.place_of(given)
        return self._choose(range(len(self._cells)), STYLE_NAMES, _holds_labels)

    def of_pairs(self) -> tuple[int, int] | None:
        """Return two columns of sentences in which a row's texts share many words, if any."""
        for first, second in combinations(self._prose[:_COLUMNS_COMPARED], 2):
            words = [(set(row[first].split()), set(row[second].split())) for row in self._rows]
            shared = sum(len(one & other) for one, other in words)
            if shared >= 0.1 * sum(len(one | other) for one, other in words):
                return first, second
        return None

    def with_true_header(self, text: int) -> Table:
        """Return the table, with no header if its first row is data. The texts are at `text`."""
        table = self._table
        names = [fold(name) for name in table.header]
        is_named = not {*names}.isdisjoint((*TEXT_NAMES, *STYLE_NAMES))
        # pandas numbers the columns that have no names.
        is_counted = names == [str(place) for place in range(len(names))]
        if is_counted or table.file.suffix in KEYED:
            return table
        others = [(x, self._cells[i]) for i, x in enumerate(names) if i != text and self._cells[i]]
        is_question, ends = names[text].endswith(("?", ":")), names[text].endswith((".", "!"))
        is_phrase = ends or " " in names[text]
        recurs = any(x in cells and (is_phrase or _holds_labels(cells)) for x, cells in others)
        if is_named and not (recurs and ends):
            return table
        numbers = [_is_like(x, cells) for x, cells in others if all(map(_NUMBER.fullmatch, cells))]
        if recurs or (all(numbers) if numbers else ends and not others):
            _log.info(f"{table.file.name} has no header.")
            return table.without_header()
        if not (numbers or is_question) and (ends or len(names[text].split()) > 3):
            doubt = f"The first row of {table.file.name} may be a header, or a text."
            if not any(_holds_labels(cells) for _, cells in others):
                raise TstError(
                    f"{doubt} If it is a header, name it with --text-column. If not, add one."
                )
            _log.warning(f"{doubt} It is taken for a header. If it is none, add one.")
        return table

    def _is_outdone(self, place: int) -> bool:
        """Beside prose, a column of ids or of a few short notes is not the text."""
        cells = self._cells[place]
        if cells and all(map(_is_id, cells)):
            return bool(self._prose)
        return any(
            len(other) >= 2 * len(cells) and _mean_length(other) > _mean_length(cells)
            for other in map(self._cells.__getitem__, self._prose[:_COLUMNS_COMPARED])
        )

    def _ends_in(self, place: int, names: tuple[str, ...]) -> bool:
        """As `review_text` does, and `review_title` does not."""
        words = regex.findall(r"\p{L}+", fold(self._table.header[place]))
        return bool(words) and words[-1] in names

    def _choose(
        self, places: Sequence[int], names: tuple[str, ...], suits: Callable[[list[str]], bool]
    ) -> int | None:
        """The only column with a usual name, or else the only one with suitable cells."""
        named = [place for place in places if fold(self._table.header[place]) in names]
        if len(named) == 1:
            return named[0]
        suited = [place for place in named or places if suits(self._cells[place])]
        hinted = [place for place in suited if self._ends_in(place, names)]
        return next((found[0] for found in (suited, hinted) if len(found) == 1), None)


def _is_id(cell: str) -> bool:
    return cell.isascii() and " " not in cell and any(map(str.isdigit, cell))


def _is_like(name: str, numbers: list[str]) -> bool:
    """Whether `name` is one more of `numbers`. A year above other numbers is their heading."""
    if _YEAR.fullmatch(name):
        return any(map(_YEAR.fullmatch, numbers))
    return bool(_NUMBER.fullmatch(name))


def _mean_length(cells: list[str]) -> float:
    return sum(map(len, cells)) / max(1, len(cells))


def _holds_sentences(cells: list[str]) -> bool:
    words = sum(len(cell.split()) for cell in cells)
    return bool(cells) and words >= 3 * len(cells) and not _holds_labels(cells)


def _holds_labels(cells: list[str]) -> bool:
    return 2 <= len(set(cells)) <= min(MAX_STYLES, len(cells) / 2.5)
