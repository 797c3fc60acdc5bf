"""Turns training sentences into another style: roughly and quickly, or by a wide search."""

from collections.abc import Iterator, Sequence

import numpy as np
from tqdm import tqdm

from tst.attributes.deletion import Deletion
from tst.methods.editor.fills import Request, fill_contexts
from tst.methods.editor.infiller import Infiller
from tst.methods.editor.lessons import Pair
from tst.methods.editor.ranking import Effort
from tst.methods.editor.search import Searcher
from tst.methods.editor.suspicion import draw_context, suspect
from tst.methods.editor.word_counts import WordCounts

Groups = Sequence[Sequence[Deletion]]  # by style
_SENTENCES_PER_BATCH = 1024
# The share of searched pairs that are dropped as the worst.
_DROPPED = 0.1


def spoil(
    groups: Groups, infiller: Infiller, counts: WordCounts, longest: int, random: np.random.Generator
) -> list[Pair]:
    """Suspected spans get random fills of another style. Only undoing that is worth learning."""
    pairs = []
    for source, target, batch in _batches(groups, "spoiling"):
        contexts = [
            draw_context(one, suspect(one, infiller.styles[source], counts, True), longest, random)
            for one in batch
        ]
        requests = [Request(one, []) for one in contexts]
        found = fill_contexts(infiller, requests, target, 1, longest, sampled=True)
        pairs += [
            Pair(context.words, made, source, target)
            for context, (filling,) in zip(contexts, found, strict=True)
            if (made := context.fill(filling.fills))
        ]
    return pairs


def search_pairs(groups: Groups, searcher: Searcher, efforts: Sequence[Effort]) -> list[Pair]:
    scored = []
    for source, target, batch in _batches(groups, "searching"):
        drafts = searcher.search([one.words for one in batch], target, efforts)
        scored += [
            (draft.score, Pair(one.words, draft.words, source, target))
            for one, draft in zip(batch, drafts, strict=True)
            if draft
        ]
    scored.sort(key=lambda one: one[0])
    return [pair for _, pair in scored[int(_DROPPED * len(scored)) :]]


def _batches(groups: Groups, label: str) -> Iterator[tuple[int, int, Sequence[Deletion]]]:
    """Each sentence goes to one other style, taken in turn."""
    with tqdm(desc=label, total=sum(map(len, groups)), unit="sentence", mininterval=2) as bar:
        for source, group in enumerate(groups):
            targets = [style for style in range(len(groups)) if style != source]
            for turn, target in enumerate(targets):
                chosen = group[turn :: len(targets)]
                for start in range(0, len(chosen), _SENTENCES_PER_BATCH):
                    batch = chosen[start : start + _SENTENCES_PER_BATCH]
                    yield source, target, batch
                    bar.update(len(batch))
