"""Holds what every method shares when it rewrites a user's text: the request, and the report.

A method rewrites the parts of a hidden text. They are then put back, and the whole is judged.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeVar

from tst.methods.interface import Rewrite
from tst.text.lexicon import Lexicon
from tst.text.markup import find_markup
from tst.text.placeholders import Hidden

P = TypeVar("P", bound="Part")
# Why a part is not given to the method: its language, or that it has no style to change.
Reason = Literal["foreign", "plain"]


@dataclass(frozen=True)
class Request:
    """What a user asks of a model. docs/own-text.md explains the options."""

    target: str
    source: str | None = None
    strength: float = 0.5
    keep: tuple[str, ...] = ()
    # Whether a capital, or a number before it, protects a word.
    protect: bool = True
    # These replace transfer settings.
    changes: dict[str, Any] = field(default_factory=dict)


class Outcome(NamedTuple):
    """A text's rewrite, and why any of its parts was left alone."""

    rewrite: Rewrite
    reasons: Sequence[Reason] = ()


@dataclass
class Part:
    """A sentence or a few of a hidden text, with its best version so far."""

    start: int
    end: int
    source: str
    text: str
    # Its share in the whole text's probability.
    weight: int
    # Of `text`: the target style's, and then any others'. Empty if the method cannot tell.
    probabilities: Sequence[float] = ()
    has_style: bool = False
    left_as: Reason | None = None

    @property
    def is_waiting(self) -> bool:
        return not (self.has_style or self.left_as)

    def take_verdict(
        self, probabilities: Sequence[float], is_plain: bool, request: Request
    ) -> None:
        """Note the method's verdict on the source. The user's word on its style overrules that."""
        self.probabilities = probabilities
        if request.source is not None:
            self.has_style = request.source == request.target
        elif probabilities and is_in_style(probabilities):
            self.has_style = True
        elif is_plain:
            self.left_as = "plain"


def readable(parts: Sequence[P], lexicon: Lexicon | None) -> list[P]:
    """Return the parts that are in the model's language, and mark the others as foreign."""
    for part in parts:
        part.left_as = "foreign" if lexicon and lexicon.is_foreign(part.source) else None
    return [part for part in parts if not part.left_as]


def is_in_style(probabilities: Sequence[float]) -> bool:
    """Tell whether the first is the highest. One that stands alone must be above a half."""
    first, *others = probabilities
    return first > max(others, default=0.5)


def put_back(text: str, hidden: Hidden, parts: Sequence[Part]) -> str:
    """Return `text` with its parts' rewrites, or unchanged if its markup would read otherwise."""
    pieces, end = [], 0
    for part in parts:
        pieces += [hidden.text[end : part.start], part.text]
        end = part.end
    rewritten = hidden.restore("".join(pieces) + hidden.text[end:])
    return rewritten if rewritten == text or _markup_of(rewritten) == _markup_of(text) else text


def report(
    text: str, hidden: Hidden, parts: Sequence[Part], sources: Sequence[float], strength: float
) -> Outcome:
    """Return the text as the user gets it. `sources` is what `mean_verdict` gave before rewriting.

    From a `strength` of 0.5, a rewrite that is still in the wrong style as a whole is dropped.
    """
    reasons = sorted({part.left_as for part in parts if part.left_as})
    rewritten, verdict = put_back(text, hidden, parts), mean_verdict(parts)
    if rewritten != text and (strength < 0.5 or not verdict or is_in_style(verdict)):
        return Outcome(Rewrite(rewritten, verdict[0] if verdict else None, "rewritten"), reasons)
    as_it_was = Rewrite(text, sources[0] if sources else None, "not rewritten")
    styled = [part for part in parts if part.left_as != "plain"]
    if styled and all(part.has_style and part.text == part.source for part in styled):
        return Outcome(as_it_was._replace(status="already in that style"))
    return Outcome(as_it_was, reasons)


def mean_verdict(parts: Sequence[Part]) -> list[float]:
    """Return the parts' mean probabilities. Those with no style count only if all are such."""
    judged = [part for part in parts if part.probabilities]
    judged = [part for part in judged if not part.left_as] or judged
    total = sum(part.weight for part in judged)
    rows = ([p * part.weight / total for p in part.probabilities] for part in judged)
    return [sum(column) for column in zip(*rows, strict=True)]


def _markup_of(text: str) -> list[str]:
    return [text[span.start : span.end] for span in find_markup(text)]
