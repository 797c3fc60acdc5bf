"""Removes the differences of spacing that would change a text's tokens."""

import re

# Applied in order.
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"``|''", '"'),
        (r"\.( \.){2,}", "..."),
        (r"- -", "--"),
        (r"(?<=\w) - (?=\w)", "-"),
        (r"(?<=\d) ([.,:/]) (?=\d)", r"\1"),
        (r"(?<=[^\W\d]{2})([.!?])(?=[A-Z][a-z])", r"\1 "),
    ]
]


def usual_spacing(text: str) -> str:
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text
