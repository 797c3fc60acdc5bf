"""Tags a sentence, fills the likeliest spans, checks the results, and goes on if they are poor."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import torch

from tst.methods.editor.fills import Filler
from tst.methods.editor.infiller import Infiller
from tst.methods.editor.meaning import Meanings
from tst.methods.editor.proofreading import Proofreader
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
    # With the proofreader's and the tagger's verdicts added.
    score: float
    tags: Tags


class _Proposal(NamedTuple):
    # The ease, with the proofreader's verdict added.
    promise: float
    ease: float
    words: tuple[str, ...]


@dataclass
class _Progress:
    source: Draft
    baseline: float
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
    proofreader: Proofreader | None = None

    @torch.no_grad()
    def search(
        self, sentences: Sequence[Words], target: int, efforts: Sequence[Effort]
    ) -> list[Draft | None]:
        """Each sentence's best rewrite, if any was found."""
        reader, tagged = self.proofreader, self.tagger.tag(sentences, target)
        baselines = reader.baselines(sentences) if reader else [0.0] * len(sentences)
        states = [
            _Progress(Draft(words, 0, 0, tags), baseline, checked={tuple(words)})
            for words, tags, baseline in zip(sentences, tagged, baselines, strict=True)
        ]
        for effort in efforts:
            unsettled = [one for one in states if not one.best or one.best.score < effort.below]
            queues = self._queue(unsettled, self._propose(unsettled, target, effort), target)
            self._check(unsettled, queues, target, effort)
        return [one.best for one in states]

    def _draft(self, proposal: _Proposal, tags: Tags) -> Draft:
        ranking = self.ranking
        doubt = np.logaddexp(0, ranking.style_margin - tags.style)
        leftover = np.logaddexp(0, tags.places).sum()
        verdict = ranking.style_weight * doubt + ranking.leftover_weight * leftover
        return Draft(list(proposal.words), proposal.ease, proposal.promise - float(verdict), tags)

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

    def _queue(
        self, states: list[_Progress], proposed: list[dict[tuple[str, ...], float]], target: int
    ) -> list[list[_Proposal]]:
        """For each sentence, its proposals, the most promising first."""
        rewrites = [words for one in proposed for words in one]
        reader = self.proofreader
        merits = iter(reader.merits(rewrites, target) if reader else [0.0] * len(rewrites))
        queues = [
            [_Proposal(ease + next(merits) - state.baseline, ease, w) for w, ease in one.items()]
            for state, one in zip(states, proposed, strict=True)
        ]
        return [sorted(queue, key=lambda proposal: -proposal.promise) for queue in queues]

    def _check(
        self, states: list[_Progress], queues: list[list[_Proposal]], target: int, effort: Effort
    ) -> None:
        """The tagger only lowers a score, so a rewrite that is already behind need not be read."""
        for turn in range(effort.checked):
            hopeful = [
                (state, queue[turn])
                for state, queue in zip(states, queues, strict=True)
                if turn < len(queue) and (not state.best or queue[turn].promise > state.best.score)
            ]
            verdicts = self.tagger.tag([list(one.words) for _, one in hopeful], target)
            for (state, proposal), tags in zip(hopeful, verdicts, strict=True):
                state.checked.add(proposal.words)
                draft = self._draft(proposal, tags)
                if not state.best or draft.score > state.best.score:
                    state.best = draft


def _sparing_numbers(draft: Draft) -> list[float]:
    return [
        -np.inf if place % 2 and is_specific(draft.words[place // 2]) else odds
        for place, odds in enumerate(draft.tags.places)
    ]
