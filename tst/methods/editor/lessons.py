"""The tagger's examples: the search's best edits of training sentences, in both directions."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import logit
from tqdm import tqdm

from tst.attributes.deletion import Deletion
from tst.methods.editor.ranking import Effort
from tst.methods.editor.search import Searcher
from tst.methods.editor.spans import Context, changed_spans
from tst.methods.editor.suspicion import suspect
from tst.methods.editor.tagger import Tagger
from tst.methods.editor.tagger_task import Lesson
from tst.methods.editor.word_counts import WordCounts
from tst.text.tokens import Words

_SENTENCES_PER_BATCH = 256
# The share of edits that are dropped as the worst.
_DROPPED = 0.1
# A word this likely to carry style is left out of a sentence to make one with no style.
_SUSPECT = 0.25


class Pair(NamedTuple):
    before: Words
    after: Words
    source: int
    target: int
    score: float


def find_pairs(
    sentences: Mapping[str, Sequence[Deletion]],
    searcher: Searcher,
    guide: Tagger | WordCounts,
    effort: Effort,
) -> list[Pair]:
    """Each sentence goes to one other style, taken in turn."""
    styles, pairs = searcher.infiller.styles, []
    total = sum(map(len, sentences.values()))
    with tqdm(desc="searching", total=total, unit="sentence", mininterval=2) as bar:
        for source, group in sentences.items():
            targets = [style for style in styles if style != source]
            for turn, target in enumerate(targets):
                chosen = group[turn :: len(targets)]
                for start in range(0, len(chosen), _SENTENCES_PER_BATCH):
                    batch = chosen[start : start + _SENTENCES_PER_BATCH]
                    words = [one.words for one in batch]
                    if isinstance(guide, Tagger):
                        odds = guide.place_odds(words, target)
                    else:
                        odds = [logit(suspect(one, source, guide)).tolist() for one in batch]
                    edits = searcher.search(words, odds, target, effort)
                    pairs += [
                        Pair(
                            one, edit.words, styles.index(source), styles.index(target), edit.score
                        )
                        for one, edit in zip(words, edits, strict=True)
                        if edit
                    ]
                    bar.update(len(batch))
    return pairs


def lessons_from(pairs: Sequence[Pair]) -> list[Lesson]:
    lowest = np.quantile([one.score for one in pairs], _DROPPED) if pairs else 0
    return [
        Lesson(Context(before, changed_spans(before, after)), style)
        for one in pairs
        if one.score >= lowest
        for before, after, style in (
            (one.before, one.after, one.target),
            (one.after, one.before, one.source),
        )
    ]


def insertion_lessons(
    sentences: Mapping[str, Sequence[Deletion]], counts: WordCounts, styles: list[str]
) -> list[Lesson]:
    """Where style goes into a sentence that has none."""
    lessons = []
    for style, group in sentences.items():
        for one in group:
            chances = suspect(one, style, counts)[1::2]
            plain = [w for w, chance in zip(one.words, chances, strict=True) if chance < _SUSPECT]
            if 0 < len(plain) < len(one.words):
                context = Context(plain, changed_spans(plain, one.words))
                lessons.append(Lesson(context, styles.index(style)))
    return lessons
