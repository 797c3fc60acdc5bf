"""Turns training sentences into another style: roughly and quickly, or by a wide search."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from tqdm import tqdm

from tst.attributes.deletion import Deletion
from tst.methods.editor.fills import Filler, Request
from tst.methods.editor.infiller import Infiller
from tst.methods.editor.lessons import Pair
from tst.methods.editor.ranking import Effort
from tst.methods.editor.search import Searcher
from tst.methods.editor.suspicion import draw_context, suspect
from tst.methods.editor.word_counts import WordCounts
from tst.text.tokens import Words

Groups = Sequence[Sequence[Deletion]]  # by style
_SENTENCES_PER_BATCH = 1024
# The share of searched pairs that are dropped as the worst.
_DROPPED = 0.1
# One sentence in this many is spoiled by removal alone, which teaches insertion.
_SENTENCES_PER_REMOVAL = 8


def spoil(
    groups: Groups,
    infiller: Infiller,
    counts: WordCounts,
    longest: int,
    random: np.random.Generator,
) -> list[Pair]:
    """Suspected spans get random fills of another style. Only undoing that is worth learning."""
    pairs, nothing = [], torch.zeros(len(infiller.words))
    for source, target, batch in _batches(groups, "spoiling"):
        contexts = [
            draw_context(one, suspect(one, infiller.styles[source], counts, True), longest, random)
            for one in batch
        ]
        removals = len(contexts) // _SENTENCES_PER_REMOVAL
        filler = Filler(infiller, target, longest, nothing, sampled=True)
        found = filler.fill([Request(one, nothing.unsqueeze(0)) for one in contexts[removals:]])
        fills: list[list[Words]] = [[[] for _ in one.spans] for one in contexts[:removals]]
        fills += [filling.fills for (filling,) in found]
        pairs += [
            Pair(context.words, made, source, target)
            for context, fill in zip(contexts, fills, strict=True)
            if (made := context.fill(fill))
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
