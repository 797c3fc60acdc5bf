"""Scores as a Markdown table."""

from collections.abc import Mapping, Sequence

Scores = Mapping[str, Mapping[str, float]]


def columns_of(scores: Scores) -> list[str]:
    """In the order of the fullest row."""
    rows = sorted(scores.values(), key=len, reverse=True)
    return list(dict.fromkeys(metric for row in rows for metric in row))


def markdown_table(scores: Scores, heading: str = "system", digits: int = 1) -> str:
    columns = columns_of(scores)
    rows = [
        [name, *(f"{row[key]:.{digits}f}" if key in row else "" for key in columns)]
        for name, row in scores.items()
    ]
    return markdown_cells([heading, *columns], rows)


def markdown_cells(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [header, ["---", *["---:"] * (len(header) - 1)], *rows]
    escaped = [[cell.replace("|", r"\|") for cell in cells] for cells in lines]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in escaped)
