"""Scores as a Markdown table."""

from collections.abc import Mapping

Scores = Mapping[str, Mapping[str, float]]


def markdown_table(scores: Scores, heading: str = "system") -> str:
    columns = list(dict.fromkeys(metric for row in scores.values() for metric in row))
    lines = [[heading, *columns], ["---", *["---:"] * len(columns)]]
    for name, row in scores.items():
        lines.append([name, *(f"{row[key]:.1f}" if key in row else "" for key in columns)])
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)
