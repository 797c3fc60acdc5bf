"""Tags a sentence, fills the likeliest spans, checks the results, and goes on if they are poor."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import torch

from tst.methods.editor.fills import Filler
from tst.methods.editor.infiller import Infiller
from tst.methods.editor.meaning import Meanings
from tst.methods.editor.ranking import Effort, Ranking
from tst.methods.editor.spans import Context, changed_spans, likeliest_spans
from tst.methods.editor.tagger import Tagger, Tags
from tst.text.protection import is_specific
from tst.text.tokens import Words

# In nats: how far behind a context's best fill another is still pursued.
_REACH = 6.0


class Draft(NamedTuple):
    words: Words
    # How likely and how small the edits were that led here.
    ease: float
    # With the tagger's verdict added.
    score: float
    tags: Tags


@dataclass
class _Progress:
    source: Draft
    best: Draft | None = None
    fresh_tried: int = 0
    extended: Draft | None = None
    checked: set[tuple[str, ...]] = field(default_factory=set)


@dataclass(frozen=True)
class Searcher:
    infiller: Infiller
    tagger: Tagger
    meanings: Meanings
    ranking: Ranking
    longest_fill: int

    @torch.no_grad()
    def search(
        self, sentences: Sequence[Words], target: int, efforts: Sequence[Effort]
    ) -> list[Draft | None]:
        """Each sentence's best rewrite, if any was found."""
        states = [
            _Progress(self._draft(words, 0, tags), checked={tuple(words)})
            for words, tags in zip(sentences, self.tagger.tag(sentences, target), strict=True)
        ]
        for effort in efforts:
            unsettled = [one for one in states if not one.best or one.best.score < effort.below]
            self._check(unsettled, self._propose(unsettled, target, effort), target, effort)
        return [one.best for one in states]

    def _draft(self, words: Words, ease: float, tags: Tags) -> Draft:
        ranking = self.ranking
        doubt = np.logaddexp(0, ranking.style_margin - tags.style)
        leftover = np.logaddexp(0, tags.places).sum()
        verdict = ranking.style_weight * doubt + ranking.leftover_weight * leftover
        verdict += ranking.oddness_weight * np.logaddexp(0, tags.oddness)
        return Draft(words, ease, ease - float(verdict), tags)

    def _propose(
        self, states: list[_Progress], target: int, effort: Effort
    ) -> list[dict[tuple[str, ...], float]]:
        """For each sentence, unchecked rewrites with their ease."""
        ranking, openings = self.ranking, []
        for number, state in enumerate(states):
            starts = [(state.source, state.fresh_tried, effort.fresh)]
            state.fresh_tried += effort.fresh
            if state.best and state.best is not state.extended and effort.further:
                starts.append((state.best, 0, effort.further))
                state.extended = state.best
            openings += [
                (number, Context(draft.words, spans), draft.ease + ranking.tagger_weight * prior)
                for draft, tried, count in starts
                for spans, prior in likeliest_spans(_sparing_numbers(draft), tried + count)[tried:]
            ]
        requests = [self.meanings.request(one, target, ranking) for _, one, _ in openings]
        repeat_costs = self.meanings.repeat_costs(target, ranking)
        filler = Filler(
            self.infiller, target, self.longest_fill, repeat_costs, effort.beams, _REACH
        )
        found = filler.fill(requests)
        proposed: list[dict[tuple[str, ...], float]] = [{} for _ in states]
        for (number, context, ease), fillings in zip(openings, found, strict=True):
            worth = sum(self.meanings.worth(word, ranking) for word in context.removed)
            for fills, score in fillings:
                words = context.fill(fills)
                cost = worth + ranking.span_cost * len(changed_spans(context.words, words))
                if words and (key := tuple(words)) not in states[number].checked:
                    total = ease + score - cost
                    proposed[number][key] = max(total, proposed[number].get(key, total))
        return proposed

    def _check(
        self,
        states: list[_Progress],
        proposed: list[dict[tuple[str, ...], float]],
        target: int,
        effort: Effort,
    ) -> None:
        """A verdict only lowers a score, so a rewrite that is already behind need not be read."""
        queues = [sorted(one.items(), key=lambda item: -item[1]) for one in proposed]
        for turn in range(effort.checked):
            hopeful = [
                (state, *queue[turn])
                for state, queue in zip(states, queues, strict=True)
                if turn < len(queue) and (not state.best or queue[turn][1] > state.best.score)
            ]
            verdicts = self.tagger.tag([list(words) for _, words, _ in hopeful], target)
            for (state, words, ease), tags in zip(hopeful, verdicts, strict=True):
                state.checked.add(words)
                draft = self._draft(list(words), ease, tags)
                if not state.best or draft.score > state.best.score:
                    state.best = draft


def _sparing_numbers(draft: Draft) -> list[float]:
    return [
        -np.inf if place % 2 and is_specific(draft.words[place // 2]) else odds
        for place, odds in enumerate(draft.tags.places)
    ]
