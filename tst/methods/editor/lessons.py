"""The tagger's examples, from pairs of a real sentence and a made one of another style."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from tst.methods.editor.spans import Context, changed_spans
from tst.text.tokens import Words


class Pair(NamedTuple):
    real: Words
    made: Words
    source: int
    target: int


class Lesson(NamedTuple):
    """Editing the context's spans gives its words the target style."""

    context: Context
    target: int


def lessons_from(
    pairs: Sequence[Pair], searched: bool, random: np.random.Generator
) -> Iterator[Lesson]:
    """A searched pair is taught both ways."""
    for real, made, source, target in pairs:
        # A sentence with only some of its edits is in two styles at once.
        mixed = _halfway(real, made, random)
        yield _lesson(made, real, source)
        if mixed:
            yield _lesson(mixed, real, source)
        if random.random() < (0.5 if searched else 1):
            yield _lesson(real, real, source)
        if searched:
            yield _lesson(real, made, target)
            if mixed:
                yield _lesson(mixed, made, target)


def _lesson(before: Words, after: Words, style: int) -> Lesson:
    return Lesson(Context(before, changed_spans(before, after)), style)


def _halfway(before: Words, after: Words, random: np.random.Generator) -> Words:
    """Empty if there is only one edit."""
    parts = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    edits = [part for part in parts if part[0] != "equal"]
    if len(edits) < 2:
        return []
    undone = edits[random.integers(len(edits))]
    return [
        word
        for part in parts
        for word in (before[slice(*part[1:3])] if part == undone else after[slice(*part[3:])])
    ]
