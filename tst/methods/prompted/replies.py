"""Takes the rewrite out of a chat model's reply, and tells one from talk or a refusal."""

import re
from itertools import product

from tst.text.faults import kept_share
from tst.text.prose import WORD

_QUOTES, _ANY_QUOTES = tuple('"“”'), tuple("\"“”'‘’")
# Perhaps in Markdown's bold, and on a line of its own.
_LABELLED = re.compile(r'([^"“”\n]+?):\**\s+(.+)', re.DOTALL)
_LONGEST_LABEL = 60
_LABEL_WORDS = frozenset(["answer", "output", "result", "rewrite", "rewritten", "text", "version"])
# What shows that a reply talks to the user, and what in a source would explain it.
_TALK = [
    (re.compile(sign, re.IGNORECASE), re.compile(excuse, re.IGNORECASE))
    for sign, excuse in [
        (
            r"^(sure|certainly|of course|absolutely)(!|[,.] (here|i)\b)",
            r"\b(y[ae]\w{0,2}|yup|sure|ok(ay)?|k|fine|al+right|course|certainly|absolutely)\b",
        ),
        (r"^(okay[,!] )?here(['’]s| is| are| you go)\b[^:]*:", r"\bhere\b[^:]{0,80}:"),
        (
            r"\b(rewrit|rephras|paraphras)",
            r"\b(re-?(writ|wrote|phras|word|do|draft)|paraphras|revis|edit)",
        ),
        (r"\b(as an ai|language model)\b", r"\b(ai|llm|model|(chat)?bot)s?\b"),
        (r"\bhope (this|that) helps\b", r"\b(help|hth)"),
        (r"\(note:", r"\("),
    ]
]
_REFUSAL = re.compile(
    r"\bi(['’]m| am)? (can ?not|can['’]t|won['’]t|will not|unable to|not able to) "
    r"(assist|help(?! but| \w+ing)|comply|fulfil+|provide|generate|create|continue|engage"
    r"|do (that|this))\b|\bi must decline\b",
    re.IGNORECASE,
)
# Any other wording of a refusal declines, and speaks of what was asked.
_DECLINING = re.compile(
    r"\b(sorry|apologi[sz]e|please (provide|share|give|send))\b"
    r"|\bi(['’]m| am| do| will)? (not|can ?not|can['’]t|won['’]t|don['’]t|unable)\b",
    re.IGNORECASE,
)
_WHAT_WAS_ASKED = re.compile(
    r"\b(content|conversation|guidelines|request|(the|this) (text|prompt))\b"
)
_NEGATION = re.compile(
    r"\b(no|nah|nope|not|never|unable|cannot|cant|wont)\b|n['’]t\b", re.IGNORECASE
)
# Any refusal may have these, so they do not tie it to the source.
_FILLERS = frozenset(["that", "this", "with", "your", "have", "will", "about"])


def unwrap(reply: str, piece: str, label: str) -> str:
    """Return `reply` without the `label` and the quotes that the examples have round a rewrite.

    A server's model may word the label otherwise, or leave either out. The colons and quotes of
    the `piece` that was rewritten stay.
    """
    if "\\" not in piece:
        reply = reply.replace('\\"', '"')
    labelled = _LABELLED.fullmatch(reply)
    if labelled and len(labelled[1]) <= _LONGEST_LABEL + len(label):
        head, rest = labelled.groups()
        is_named = _words(head) & (_LABEL_WORDS | _words(label)) - _words(piece)
        is_added = reply.count(":") > piece.count(":")
        is_quoted = rest.startswith(_QUOTES) and _count_quotes(rest) > _count_quotes(piece)
        if (is_named and is_added) or (is_quoted and (is_added or head not in piece)):
            reply = rest
    return _unquoted(reply, piece)


def is_chatter(piece: str, reply: str) -> bool:
    """Tell whether `reply` talks to the user, in place of a rewrite of `piece` or beside it."""
    if len(reply.splitlines()) > 1:
        return True
    if any(sign.search(reply) and not excuse.search(piece) for sign, excuse in _TALK):
        return True
    # The writer of the source may have been refusing something too.
    shared = {word for word in _words(piece) & _words(reply) if len(word) > 3} - _FILLERS
    if not shared and _DECLINING.search(reply) and _WHAT_WAS_ASKED.search(reply):
        return True
    is_own = (_NEGATION.search(piece) and shared) or kept_share(piece, reply) >= 0.5
    return bool(_REFUSAL.search(reply) and not is_own)


def has_stray_quotes(piece: str, reply: str) -> bool:
    """Tell whether `reply` leaves a quote open, or is a quoted rewrite with more words after it."""
    before, after = _count_quotes(piece), _count_quotes(reply)
    return after % 2 > before % 2 or (not before and reply.startswith(_QUOTES))


def _unquoted(reply: str, piece: str) -> str:
    """Where the piece has a quote at an end, a model may write one mark for that and for ours."""
    if reply[-2:-1] in _QUOTES and reply.endswith(".") and not _count_quotes(piece):
        reply = f"{reply[:-2]}.{reply[-2]}" if reply.startswith(_QUOTES) else reply
    if len(reply) < 2 or not (reply.startswith(_QUOTES) and reply.endswith(_QUOTES)):
        return reply
    starts = (1, 0) if piece.startswith(_QUOTES) else (1,)
    ends = (-1, None) if piece.endswith(_QUOTES) else (-1,)

    def unlikeness(text: str) -> tuple[int, int]:
        edges = sum((text[i] in _ANY_QUOTES) != (piece[i] in _QUOTES) for i in (0, -1) if text)
        return (_count_quotes(text) - _count_quotes(piece)) % 2, edges

    return min((reply[start:end].strip() for start, end in product(starts, ends)), key=unlikeness)


def _count_quotes(text: str) -> int:
    return sum(map(text.count, _QUOTES))


def _words(text: str) -> set[str]:
    return set(WORD.findall(text.lower()))
