"""Holds what every method shares when it rewrites a user's text: the request, and the report.

A method rewrites the parts of a hidden text. They are then put back, and the whole is judged.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, TypeVar

from tst.methods.interface import Rewrite
from tst.text.faults import kept_share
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
    alternatives: int = 1
    min_quality: float = 0.0


class Outcome(NamedTuple):
    """A text's rewrite, and why any of its parts was left alone."""

    rewrite: Rewrite
    reasons: Sequence[Reason] = ()


class Version(NamedTuple):
    """Another way to write a part. The fields mean what a `Part`'s do."""

    text: str
    probabilities: Sequence[float]
    quality: float | None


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
    # That a rewritten `text` is good. None if the method cannot tell.
    quality: float | None = None
    # Best first.
    others: list[Version] = field(default_factory=list)

    @property
    def is_waiting(self) -> bool:
        return not (self.has_style or self.left_as)

    def offer(self, version: Version) -> None:
        """Add an alternative, unless it differs from an earlier one only in case or punctuation."""
        known = [self.source, self.text, *(one.text for one in self.others)]
        if all(kept_share(text, version.text) < 1 for text in known):
            self.others.append(version)
            self.others.sort(key=lambda one: -(one.quality or 0))

    def at_rank(self, rank: int) -> "Part":
        """Return this part with its alternative of that rank, from 1, or else its best text."""
        has_one = 0 < rank <= len(self.others)
        return replace(self, **self.others[rank - 1]._asdict()) if has_one else self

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
    text: str, hidden: Hidden, parts: Sequence[Part], sources: Sequence[float], request: Request
) -> Outcome:
    """Return the text as the user gets it. `sources` is what `mean_verdict` gave before."""
    reasons = sorted({part.left_as for part in parts if part.left_as})
    found = _rewrites(text, hidden, parts, request)
    quality = found[0].quality if found else None
    if kept := [one for one in found if (one.quality or 0) >= request.min_quality]:
        return Outcome(kept[0].rated(quality, kept), reasons)
    as_it_was = Rewrite(text, sources[0] if sources else None, "not rewritten")
    styled = [part for part in parts if part.left_as != "plain"]
    if styled and all(part.has_style and part.text == part.source for part in styled):
        return Outcome(as_it_was._replace(status="already in that style"))
    return Outcome(as_it_was.rated(quality), reasons)


def rough_quality(source: str, rewrite: str, probability: float | None) -> float | None:
    """Return an estimate for a method that knows only a rewrite's `probability` of the style."""
    return None if probability is None else probability * kept_share(source, rewrite)


def _rewrites(text: str, hidden: Hidden, parts: Sequence[Part], request: Request) -> list[Rewrite]:
    """From a strength of 0.5, one that is still in the wrong style as a whole is dropped."""
    found: list[Rewrite] = []
    for rank in range(1 + max((len(part.others) for part in parts), default=0)):
        chosen = [part.at_rank(rank) for part in parts]
        rewritten, verdict = put_back(text, hidden, chosen), mean_verdict(chosen)
        if rewritten != text and (request.strength < 0.5 or not verdict or is_in_style(verdict)):
            # A text is as good as its worst sentence, and no better than the text ranked before it.
            bounds = [*map(_quality, chosen), *(one.quality for one in found[-1:])]
            known = [bound for bound in bounds if bound is not None]
            rewrite = Rewrite(rewritten, verdict[0] if verdict else None, "rewritten")
            found.append(rewrite.rated(min(known) if len(known) == len(bounds) else None))
        if len(found) in (0, request.alternatives):
            break
    return found


def _quality(part: Part) -> float | None:
    if part.text != part.source:
        return part.quality
    return next(iter(part.probabilities), None) if part.is_waiting else 1.0


def mean_verdict(parts: Sequence[Part]) -> list[float]:
    """Return the parts' mean probabilities. Those with no style count only if all are such."""
    judged = [part for part in parts if part.probabilities]
    judged = [part for part in judged if not part.left_as] or judged
    total = sum(part.weight for part in judged)
    rows = ([p * part.weight / total for p in part.probabilities] for part in judged)
    return [sum(column) for column in zip(*rows, strict=True)]


def _markup_of(text: str) -> list[str]:
    return [text[span.start : span.end] for span in find_markup(text)]
