"""Checks what a user asks of any model, and tells them what was left alone and why."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from tst.errors import TstError
from tst.methods.interface import Rewrite
from tst.methods.typed import Outcome, Reason, Request
from tst.tables.limits import check_texts

RewriteBatch = Callable[[list[str]], list[Outcome]]
_TEXTS_PER_BATCH = 256
_MOST_TERMS = 1000
_REASONS = {
    "foreign": "Sentences in a language that the model cannot read were left alone, in {}.",
    "plain": "Sentences with no sign of a style were left alone, in {}. --from tries them too.",
}
_log = logging.getLogger(__name__)


def make_request(
    target: str,
    source: str | None,
    strength: float,
    keep: str | Iterable[str],
    protect: bool,
    changes: dict[str, Any],
) -> Request:
    """Return the request for these options, or refuse them."""
    if not 0 <= strength <= 1:
        raise TstError(f"The strength must be between 0 and 1, not {strength}.")
    terms = (keep,) if isinstance(keep, str) else tuple(keep)
    if not all(isinstance(term, str) and term.strip() for term in terms):
        raise TstError("Each term to keep must be a word or a phrase.")
    if len(terms) > _MOST_TERMS:
        raise TstError(f"At most {_MOST_TERMS:,} terms can be kept, not {len(terms):,}.")
    return Request(target, source, strength, terms, protect, changes)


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
