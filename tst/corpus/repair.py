"""Removes the marks that a corpus's collection left on its text, such as a tokeniser's spacing."""

import html
import re

from tst.text.sentences import usual_spacing

_ESCAPE = re.compile(r"& ?(apos|quot|amp|lt|gt|# ?\d+) ?;")
_NEGATION = re.compile(r"(?<=\w) ?n ?' ?t\b")
_CLITIC = re.compile(r"(?<=\w) ' (s|m|d|re|ve|ll)\b")
_VERBS = "ai are ca could did do does had has have is might must need sha should was were wo would"
# Only after these verbs, because the older `on 't` is no negation.
_BROKEN_NEGATION = re.compile(rf"(?i)\b((?:{'|'.join(_VERBS.split())})n)(?: ?' ?| )(t)\b(?!-)")
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
_SECOND_END = re.compile(r"(?<=[?!]) ?\.$")


def repair(line: str) -> str:
    """Return `line` without HTML escapes, and with contractions split as in the other corpora.

    `don &apos;t`, `don & apos ; t` and `do n ' t` all give `do n't`.
    """
    line = _ESCAPE.sub(lambda escape: html.unescape(escape[0].replace(" ", "")), line)
    return _CLITIC.sub(r" '\1", _NEGATION.sub(" n't", line))


def even_out(line: str) -> str:
    """Return `line` in a form whose tokens do not tell a tokenised source from a typed rewrite.

    Quotes are straight, and contractions and punctuation are joined as people type them. A last
    word gets a full stop, which rewriters often leave off, and `? .` loses one. No letter changes.
    """
    line = _BROKEN_NEGATION.sub(r"\1'\2", line.translate(_STRAIGHT_QUOTES))
    line = _SECOND_END.sub("", usual_spacing(line))
    return f"{line} ." if line[-1:].isalnum() else line


def remove_label_word(lines: list[str], label: str) -> list[str]:
    """Return `lines` without the word `label` at their start, if most of them begin with it.

    In a file without labels, the few lines that happen to begin with the word keep it.
    """
    parts = [line.partition(" ") for line in lines]
    if 2 * sum(first == label for first, _, _ in parts) <= len(lines):
        return lines
    return [rest if first == label else first + space + rest for first, space, rest in parts]
