"""Asks a chat model whether texts have a style."""

from collections.abc import Sequence

from tst.chat.interface import Chat, turn
from tst.methods.pieces import Verdict
from tst.methods.prompted.briefs import Brief, written_sets
from tst.text.prose import capitalize

_SENTIMENTS = ("positive", "negative")
# Each is a written example's number, and its side: 0 for the source and 1 for the rewrite.
_SHOWN_REVIEWS = ((1, 1), (0, 0), (2, 0), (7, 1), (4, 0), (9, 1))
_SHOWN_PAIRS = ((1, 1), (1, 0), (0, 0), (0, 1), (7, 0), (2, 1), (2, 0), (7, 1))
# A small model calls many rude texts civil, and formal ones casual, but seldom so surely.
_SURE_OF_A_SOURCE = 0.99


def verdicts_on(chat: Chat, brief: Brief, pieces: Sequence[str]) -> list[Verdict]:
    """Return how likely each piece is to wholly have the style, and whether it is neutral."""
    if not (style := brief.checked_as):
        return [Verdict(None)] * len(pieces)
    shown, answers, form = _questioning(style)
    choices = f"{', '.join(answers[:-1])} or {answers[-1]}"
    start = [turn("system", f"Say whether each text is {choices}. Answer with one word.")]
    for text, answer in shown:
        start += [turn("user", form.format(text)), turn("assistant", answer)]
    chances = chat.choose(start, [form.format(as_prose(piece)) for piece in pieces], answers)
    # An even row is no answer.
    return [
        Verdict(row[0] if max(row) > min(row) else None, "neutral" in answers and row[-1] > 0.5)
        for row in chances
    ]


def verdicts_on_sources(chat: Chat, brief: Brief, pieces: Sequence[str]) -> list[Verdict]:
    """The same, but a source that only probably has the style gets none, and so is rewritten."""
    verdicts = verdicts_on(chat, brief, pieces)
    if brief.checked_as in _SENTIMENTS:
        return verdicts
    return [
        Verdict(None) if 0.5 < (x.probability or 0) < _SURE_OF_A_SOURCE else x for x in verdicts
    ]


def as_prose(piece: str) -> str:
    """Given lower-cased text, a small model mostly copies it."""
    return capitalize(piece) if piece.islower() else piece


def _questioning(style: str) -> tuple[list[tuple[str, str]], list[str], str]:
    """Texts with their answers, the possible answers, and the form of a question."""
    written = written_sets()[style]
    pairs, opposite = written.brief.examples, str(written.opposite)
    places = _SHOWN_REVIEWS if style in _SENTIMENTS else _SHOWN_PAIRS
    shown = [(pairs[number][side], style if side else opposite) for number, side in places]
    if style not in _SENTIMENTS:
        # With no question after it, a small model gives nearly every message the same answer.
        return shown, [style, opposite], f'Text: "{{}}"\nIs it {opposite} or {style}?'
    shown[2:2] = [
        ("Friendly barista, burnt espresso.", "mixed"),
        ("We asked for the check and paid at the counter.", "neutral"),
    ]
    shown[6:6] = [("The seats were cramped, but it was still a fun night.", "mixed")]
    shown.append(("I phoned about the invoice.", "neutral"))
    return shown, [style, opposite, "mixed", "neutral"], "{}"
