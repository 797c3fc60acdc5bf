"""Sentences and their rewrites as Markdown tables."""

import re

import pandas as pd


def markdown_examples(examples: pd.DataFrame, title: str) -> str:
    sections = [f"# {title}\n\nThe lines are evenly spaced, not picked.\n"]
    for (direction, line), texts in examples.groupby(["direction", "line"], sort=False):
        rows = [
            f"| {name} | {_escape(text)} |\n"
            for name, text in zip(texts["name"], texts["text"], strict=True)
        ]
        # The source comes first, and heads the table.
        sections.append(f"## {direction}, line {line}\n\n{rows[0]}|---|---|\n{''.join(rows[1:])}")
    return "\n".join(sections)


def _escape(text: str) -> str:
    return re.sub(r"([\\`*_|<\[$])", r"\\\1", text)
