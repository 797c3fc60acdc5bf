"""Brings text that Moses or BERT tokenised to the form of the other corpora."""

import html
import re

_ESCAPE = re.compile(r"& ?(apos|quot|amp|lt|gt|# ?\d+) ?;")
_NEGATION = re.compile(r"(?<=\w) ?n ?' ?t\b")
_CLITIC = re.compile(r"(?<=\w) ' (s|m|d|re|ve|ll)\b")


def repair(line: str) -> str:
    """Return `line` without HTML escapes, and with contractions split as in the other corpora.

    `don &apos;t`, `don & apos ; t` and `do n ' t` all give `do n't`.
    """
    line = _ESCAPE.sub(lambda escape: html.unescape(escape[0].replace(" ", "")), line)
    return _CLITIC.sub(r" '\1", _NEGATION.sub(" n't", line))


def remove_label_word(lines: list[str], label: str) -> list[str]:
    """Return `lines` without the word `label` at their start, if most of them begin with it.

    In a file without labels, the few lines that happen to begin with the word keep it.
    """
    parts = [line.partition(" ") for line in lines]
    if 2 * sum(first == label for first, _, _ in parts) <= len(lines):
        return lines
    return [rest if first == label else first + space + rest for first, space, rest in parts]
