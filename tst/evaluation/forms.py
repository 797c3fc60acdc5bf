"""Normalises text for the metrics, so that no system gains from its case or spacing.

Metrics that count words see the split form. Judges made for ordinary prose see the natural form.
"""

import re
import unicodedata

import regex

# Published scores split at accented Latin letters, so these do too. Other alphabets keep their
# words, or their BLEU would count characters.
_SCORED_PART = regex.compile(r"[a-z0-9]+|[[\p{L}\p{M}]--[\p{Latin}\p{Han}]]+|\S", regex.V1)
_READ_PART = regex.compile(r"[\p{L}\p{M}\p{N}]+|\S")
_TYPOGRAPHIC = str.maketrans("‘’“”", "''\"\"")
# Applied in order.
_JOINS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"` `|' '", '"'),
        (r"_ num _", "_num_"),
        (r"\bnum _ (num|extend)\b", r"num_\1"),
        (r" ?n ' t\b", "n't"),
        (r" ' (s|m|d|re|ve|ll)\b", r"'\1"),
        (r"(?<=\w) ([-/]) (?=\w)", r"\1"),
        (r"(?<=\d) ([.,:]) (?=\d)", r"\1"),
        (r"- (?=-)", "-"),
        (r'" ([^"]+) "', r'"\1"'),
        (r" ([.,!?;:%)\]])", r"\1"),
        (r"([$#(\[]) ", r"\1"),
    ]
]


def split_form(text: str) -> str:
    """Return `text` as lower-cased parts between spaces.

    A part is a run of letters and digits, or any single other character.
    """
    return " ".join(_SCORED_PART.findall(_fold(text)))


def natural_form(text: str) -> str:
    """Return `text` lower-cased and detokenised. It is split first, so its own spacing is gone."""
    joined = " ".join(_READ_PART.findall(_fold(text))).translate(_TYPOGRAPHIC)
    for pattern, replacement in _JOINS:
        joined = pattern.sub(replacement, joined)
    return joined


def _fold(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.lower().split()))
