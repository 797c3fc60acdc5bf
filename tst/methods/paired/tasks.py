"""Words a student's two tasks, rewriting a text and telling its style, and varies its pairs.

The variations teach it to copy case, names, numbers and placeholders, even if its pairs have none.
"""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from random import Random
from typing import NamedTuple

import regex

from tst.text.placeholders import PLACEHOLDER, set_aside, set_aside_in_pair
from tst.text.prose import WORD, capitalize, detokenize

# How often each variation is made.
_CASED, _NAMED, _NUMBERED, _UNSTOPPED, _MARKED, _SPLICED = 0.5, 0.3, 0.6, 0.08, 0.1, 0.25
_LINKS = (", but ", ", and ", " and ", ", ", " but ", ". ")
_CORPUS_NUMBER = regex.compile(r"_num_|\bnum_(?:num|extend)\b")
_UNIT = regex.compile(r"\s*(?:\{\d+\}|[\w'’-]+|\S)")


class Lesson(NamedTuple):
    """One pair, in one direction."""

    source: str
    rewrite: str
    target: str  # the rewrite's style


def rewriting_prompt(text: str, target: str) -> str:
    return f"{target}: {text}"


def judging_prompt(text: str) -> str:
    """Without case or a last full stop, which often show only how a style was collected."""
    return f"? {PLACEHOLDER.sub('it', text).lower().rstrip('. ')}"


def longest_rewrite(prompt_tokens: int) -> int:
    """Return how many tokens a rewrite may have, with its end."""
    return 8 + int(1.5 * prompt_tokens)


def as_shown(lesson: Lesson) -> Lesson:
    """Return a pair as the student sees text: as prose, with placeholders."""
    source, rewrite = map(detokenize, set_aside_in_pair(lesson.source, lesson.rewrite))
    return Lesson(source, rewrite, lesson.target)


def vary(lesson: Lesson, random: Random) -> Lesson:
    """Return a pair `as_shown`, and perhaps as someone else would have typed it."""
    source, rewrite, target = lesson
    if random.random() < _NUMBERED:
        seed = random.random()
        source, rewrite = _with_numbers(source, Random(seed)), _with_numbers(rewrite, Random(seed))
    source, rewrite, _ = as_shown(Lesson(source, rewrite, target))
    if source.islower() and random.random() < _CASED:
        if random.random() < _NAMED and (name := _shared_word(source, rewrite, random)):
            source, rewrite = (_swap(text, name, name.title()) for text in (source, rewrite))
        source, rewrite = capitalize(source), capitalize(rewrite)
    if source[-1] == rewrite[-1] == "." and random.random() < _UNSTOPPED:
        source, rewrite = source[:-1], rewrite[:-1]
    if random.random() < _MARKED:
        source, rewrite = set_aside_in_pair(*_with_markup(source, rewrite, random))
    return Lesson(source, rewrite, target)


def vary_all(lessons: Sequence[Lesson], count: int, random: Random) -> Iterator[Lesson]:
    """Yield `count` variations, going through all the lessons before any comes again."""
    for start in range(0, count, len(lessons)):
        for lesson in random.sample(lessons, min(len(lessons), count - start)):
            yield vary(lesson, random)


def texts_to_judge(
    rewrites: Sequence[Sequence[str]], others: Sequence[Sequence[str]], random: Random
) -> Iterator[tuple[str, int]]:
    """Yield prompts without end, each with its class: a style's number, or one more for a mixture.

    Both lists are by style. A mixture joins two `rewrites`, since a corpus's labels are noisier.
    """
    styles = [number for number, texts in enumerate(rewrites) if texts or others[number]]
    while True:
        first = second = random.choice(styles)
        own, other = rewrites[first] or others[first], others[first] or rewrites[first]
        if random.random() < _SPLICED:
            second = random.choice(styles)
            text = random.choice(own).rstrip(".!? ") + random.choice(_LINKS)
            text += random.choice(rewrites[second] or others[second])
        else:
            text = random.choice(random.choice((own, other)))
        yield (
            judging_prompt(detokenize(set_aside(text).text)),
            first if first == second else len(rewrites),
        )


def _with_numbers(text: str, random: Random) -> str:
    return str(_CORPUS_NUMBER.sub(lambda _: str(int(1.5 * 300 ** random.random())), text))


def _shared_word(source: str, rewrite: str, random: Random) -> str | None:
    before, after = WORD.findall(source), WORD.findall(rewrite)
    shared = [w for w in before if len(w) > 4 and before.count(w) == after.count(w) == 1]
    return random.choice(shared) if shared else None


def _swap(text: str, word: str, new: str) -> str:
    return str(WORD.sub(lambda found: new if found[0] == word else found[0], text))


def _with_markup(source: str, rewrite: str, random: Random) -> tuple[str, str]:
    """Placeholders stand for a word, beside the text, or around some words, as tags do."""
    for _ in range(random.choice((1, 1, 2, 3))):
        kind, mark = random.random(), "{new}"
        if kind < 0.35 and (word := _shared_word(source, rewrite, random)):
            source, rewrite = _swap(source, word, mark), _swap(rewrite, word, mark)
        elif kind < 0.55:
            form = random.choice(("{mark} {text}", "{text} {mark}"))
            source, rewrite = (form.format(mark=mark, text=text) for text in (source, rewrite))
        else:
            source, rewrite = _enclose(source, rewrite, (mark, "{end}"), random)
        source, rewrite = set_aside_in_pair(source, rewrite)
    return source, rewrite


def _enclose(source: str, rewrite: str, marks: Sequence[str], random: Random) -> tuple[str, str]:
    sides = [_UNIT.findall(source), _UNIT.findall(rewrite)]
    folded = [[unit.strip().lower() for unit in units] for units in sides]
    # The places at which both texts can be cut alike.
    cuts = {(0, 0), (len(sides[0]), len(sides[1]))}
    for old, new, size in SequenceMatcher(None, folded[0], folded[1], False).get_matching_blocks():
        cuts |= {(old + step, new + step) for step in range(size + 1)}
    ordered = sorted(cuts)
    first = random.randrange(len(ordered) - 1)
    last = min(first + random.choice((1, 1, 2, 3, 20)), len(ordered) - 1)
    texts = []
    for units, start, end in zip(sides, ordered[first], ordered[last], strict=True):
        inner = "".join(units[start:end])
        gap = inner[: len(inner) - len(inner.lstrip())]
        texts.append(
            "".join([*units[:start], gap, marks[0], inner.lstrip(), marks[1], *units[end:]])
        )
    return texts[0], texts[1]
