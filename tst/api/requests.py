"""Checks what a user asks of any model, and tells them what was left alone and why."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from tst.errors import TstError
from tst.methods.interface import Rewrite
from tst.methods.typed import Outcome, Reason, Request
from tst.tables.limits import check_texts

RewriteBatch = Callable[[list[str]], list[Outcome]]
_TEXTS_PER_BATCH = 256
_MOST_TERMS, MOST_ALTERNATIVES = 1000, 10
_REASONS = {
    "foreign": "Sentences in a language that the model cannot read were left alone, in {}.",
    "plain": "Sentences with no sign of a style were left alone, in {}. --from tries them too.",
}
_log = logging.getLogger(__name__)


class Rewriting(NamedTuple):
    """An opened model, with what was asked of it."""

    rewrite: RewriteBatch
    # The first release's methods add only its three columns to a table, unless asked for more.
    shows_quality: bool = True


def make_request(
    target: str,
    source: str | None = None,
    strength: float = 0.5,
    keep: str | Iterable[str] = (),
    protect: bool = True,
    alternatives: int = 1,
    min_quality: float = 0.0,
) -> Request:
    """Return the request for these options, or refuse them."""
    if not 0 <= strength <= 1:
        raise TstError(f"The strength must be between 0 and 1, not {strength}.")
    if not 0 <= min_quality <= 1:
        raise TstError(f"The least quality must be between 0 and 1, not {min_quality}.")
    if alternatives not in range(1, MOST_ALTERNATIVES + 1):
        raise TstError(f"Ask for 1 to {MOST_ALTERNATIVES} alternatives, not {alternatives}.")
    terms = (keep,) if isinstance(keep, str) else tuple(keep)
    if not all(isinstance(term, str) and term.strip() for term in terms):
        raise TstError("Each term to keep must be a word or a phrase.")
    if len(terms) > _MOST_TERMS:
        raise TstError(f"At most {_MOST_TERMS:,} terms can be kept, not {len(terms):,}.")
    return Request(target, source, strength, terms, protect, {}, int(alternatives), min_quality)


def check_estimate(request: Request, has_estimate: bool) -> None:
    """Refuse a least quality where every text would fail it unjudged."""
    if request.min_quality and not has_estimate:
        raise TstError(
            f"This model cannot estimate the quality of a rewrite into {request.target}. "
            "Ask for no least quality."
        )


def rewrite_all(texts: str | Iterable[str], rewrite: RewriteBatch) -> list[Rewrite]:
    """Check all of a user's texts, and then return what `rewrite` makes of each batch of them."""
    listed = [texts] if isinstance(texts, str) else list(texts)
    check_texts(listed)
    starts = range(0, len(listed), _TEXTS_PER_BATCH)
    outcomes = [one for i in starts for one in rewrite(listed[i : i + _TEXTS_PER_BATCH])]
    warn_of(Counter(reason for one in outcomes for reason in one.reasons))
    return [one.rewrite for one in outcomes]


def warn_of(reasons: Counter[Reason]) -> None:
    """Say in how many texts sentences were left alone, for each reason."""
    for reason, count in reasons.items():
        _log.warning(_REASONS[reason].format(f"{count:,} text{'s' * (count != 1)}"))
