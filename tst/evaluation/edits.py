"""Finds, from the words alone, what a rewrite kept, what it only added, and what it repeats.

`joint` uses these to see tricks that its judges would fall for. Texts are in the natural form.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

import regex

_WORD = regex.compile(r"\p{Han}|[\p{L}\p{M}\p{N}_]+(?:'\p{L}+)?")
_CLAUSE_BREAK = regex.compile(
    r"[.,;:!?()\"]+|\s-+\s|--+|\b(?:and|but|yet|though|although|however|except|while|because|so)\b"
)
# A clause with this share of its words from the source counts as kept.
_KEPT_SHARE = 0.75
# Two texts with this share of their words in common say much the same.
_REWORDED_SHARE = 0.5
_NEGATION = regex.compile(r"not|no|never|cannot|\w+n't")
# An insertion this short may change the words around it, as "used to" does.
_LONGEST_MODIFIER, _LONGEST_NEGATION = 2, 3
# By a phrase's length in words, the share of sources that may be given it. Anyone adds "very good"
# now and then.
_ALLOWED_SHARES = {2: 0.1, 3: 0.03}
_ALWAYS_ALLOWED = 5

Phrase = tuple[str, ...]


def words_of(text: str) -> list[str]:
    return list(_WORD.findall(text))


def _clauses(text: str) -> list[str]:
    return [clause.strip() for clause in _CLAUSE_BREAK.split(text) if words_of(clause)]


def kept_clauses(source: str, output: str) -> list[str]:
    """Return the clauses of `output` that come from `source` with little or no change."""
    known = set(words_of(source))
    clauses = [(clause, words_of(clause)) for clause in _clauses(output)]
    return [
        clause
        for clause, words in clauses
        if len(clauses) > 1 and sum(word in known for word in words) >= _KEPT_SHARE * len(words)
    ]


def without_padding(source: str, output: str) -> str:
    """Return `output` less the phrases that were put into `source` and replace nothing in it."""
    found = list(_WORD.finditer(output))
    before, after = words_of(source), [word[0] for word in found]
    starts = [word.start() for word in found] + [len(output)]
    steps = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    # In a free rewording, which words line up is an accident.
    kept = sum(end - start for tag, start, end, _, _ in steps if tag == "equal")
    if kept < _KEPT_SHARE * len(before):
        return output
    for tag, place, _, start, end in reversed(steps):
        if tag == "insert" and _is_padding(after[start:end], place, len(before)):
            output = output[: starts[start]] + output[starts[end] :]
    return output.strip()


def _is_padding(added: list[str], place: int, source_length: int) -> bool:
    if place == source_length:
        return True
    if len(added) <= _LONGEST_NEGATION and any(map(_NEGATION.fullmatch, added)):
        return False
    return place == 0 or len(added) > _LONGEST_MODIFIER


def without_new_clauses(source: str, output: str) -> str:
    """Return `output` less a first or last clause that answers none of `source`'s.

    Unlike `without_padding`, this sees a phrase added to a source that was also cut or reworded.
    """
    known, breaks = set(words_of(source)), list(_CLAUSE_BREAK.finditer(output))
    if len(_clauses(output)) <= len(_clauses(source)):
        return output
    cuts = [(output[: x.start()], output[x.end() :]) for x in breaks]
    # Either side may be the addition. The shortest rest that stands for the source is taken.
    rests = [
        rest.strip()
        for pair in cuts
        for rest, added in (pair, pair[::-1])
        if (shared := known & set(words_of(rest)))
        and len(shared) >= _REWORDED_SHARE * max(len(known), len(set(words_of(rest))))
        and len(words_of(added)) > 1
        and len((known - shared) & set(words_of(added))) == 0
    ]
    return min(rests, key=len, default=output)


def adds_little(source: str, output: str) -> bool:
    """Tell whether `output` has at most one word that `source` lacks."""
    return (Counter(words_of(output)) - Counter(words_of(source))).total() <= 1


def is_loop(source: str, output: str) -> bool:
    """Tell whether `output` has a word four times running, or itself twice, unlike `source`."""
    before, after = words_of(source), words_of(output)

    def stutters(words: list[str]) -> bool:
        return any(len(set(run)) == 1 for run in _runs(words, 4))

    def repeats(words: list[str]) -> int:
        return sum(count - 1 for count in Counter(_runs(words, 2)).values())

    is_doubled = repeats(after) - repeats(before) > max(len(after) / 3, 1)
    return is_doubled or (stutters(after) and not stutters(before))


def originality(
    sources: Sequence[str], outputs: Sequence[str], targets: Sequence[str]
) -> list[float]:
    """Return 1 for each output, or less for one with a phrase that was given to many sources.

    All the uses of a stock phrase for one target together earn what the allowed number would. A
    whole output is allowed once.
    """
    # In one piece, so that it is the only phrase of length 1.
    wholes = [(" ".join(words_of(output)),) for output in outputs]
    own = [
        _new_phrases(*pair) | {whole} for *pair, whole in zip(sources, outputs, wholes, strict=True)
    ]
    sources = [" ".join(words_of(source)) for source in sources]
    rows = list(zip(targets, sources, own, strict=True))
    # A source that is listed twice may well be answered twice alike.
    counts = Counter(target for target, _ in set(zip(targets, sources, strict=True)))
    given = {(target, phrase, source) for target, source, new in rows for phrase in new}
    uses = Counter(one[:2] for one in given)

    def share(target: str, phrase: Phrase) -> float:
        if len(phrase) == 1:
            return 1 / uses[target, phrase]
        allowed = max(_ALLOWED_SHARES[len(phrase)] * counts[target], _ALWAYS_ALLOWED)
        return allowed / uses[target, phrase]

    return [min([1.0, *(share(target, phrase) for phrase in new)]) for target, _, new in rows]


def _new_phrases(source: str, output: str) -> set[Phrase]:
    """The runs of words in `output` of which two or more are not in `source`."""
    known, words = set(words_of(source)), words_of(output)
    return {
        run
        for size in _ALLOWED_SHARES
        for run in _runs(words, size)
        if sum(word not in known for word in run) >= 2
    }


def _runs(words: Sequence[str], size: int) -> Iterator[Phrase]:
    return (tuple(words[start : start + size]) for start in range(len(words) - size + 1))
