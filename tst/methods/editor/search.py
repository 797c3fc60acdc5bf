"""From each place's odds of being edited to the best edits of a sentence."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

import torch
from torch.nn.functional import logsigmoid
from torch.nn.utils.rnn import pad_sequence

from tst.attributes.classifier import StyleClassifier
from tst.methods.editor.fills import Request, find_fills
from tst.methods.editor.infiller import Infiller, Reading
from tst.methods.editor.meaning import Meanings
from tst.methods.editor.ranking import Effort, Ranking
from tst.methods.editor.spans import Context, changed_spans, likeliest_spans
from tst.text.protection import is_specific
from tst.text.tokens import Words

_CONTEXTS_PER_BATCH = 96
# Before a context is filled: the share of its removed words' worth that is expected to stay lost.
_EXPECTED_LOSS = 0.7


@dataclass(frozen=True)
class Candidate:
    words: Words
    score: float
    # Of the target style against the rest. None until the classifier has read the words.
    log_odds: float | None = None


class _Opening(NamedTuple):
    """A context that has been read."""

    sentence: int
    context: Context
    states: torch.Tensor  # (piece, width)
    score: float
    worths: list[float]  # of the removed words


@dataclass(frozen=True)
class Searcher:
    infiller: Infiller
    classifier: StyleClassifier
    meanings: Meanings
    ranking: Ranking
    longest_fill: int

    @torch.no_grad()
    def search(
        self,
        sentences: Sequence[Words],
        place_odds: Sequence[Sequence[float]],
        target: str,
        effort: Effort,
        already_read: int = 0,
    ) -> list[Candidate | None]:
        """Each sentence's best edit. The `already_read` likeliest sets of spans are passed over."""
        style = self.infiller.styles.index(target)
        proposals = [
            (number, Context(words, spans), log_probability)
            for number, (words, odds) in enumerate(zip(sentences, place_odds, strict=True))
            for spans, log_probability in likeliest_spans(
                _sparing_numbers(words, odds), already_read + effort.read
            )[already_read:]
        ]
        by_sentence: list[list[_Opening]] = [[] for _ in sentences]
        for opening in self._read(proposals, style):
            by_sentence[opening.sentence].append(opening)
        promising = [
            one for group in by_sentence for one in sorted(group, key=_promise)[-effort.filled :]
        ]
        candidates: list[list[Candidate]] = [[] for _ in sentences]
        promising.sort(key=lambda one: (sum(map(len, one.context.holes)), len(one.states)))
        for start in range(0, len(promising), _CONTEXTS_PER_BATCH):
            batch = promising[start : start + _CONTEXTS_PER_BATCH]
            for opening, found in zip(batch, self._fill(batch, style, effort.beams), strict=True):
                candidates[opening.sentence] += found
        return self._choose([_distinct(group)[: effort.judged] for group in candidates], target)

    def _read(self, proposals: list[tuple[int, Context, float]], style: int) -> list[_Opening]:
        encoded = [(self.infiller.encode(one[1]), *one) for one in proposals]
        encoded.sort(key=lambda one: len(one[0]))
        openings, ranking = [], self.ranking
        for start in range(0, len(encoded), _CONTEXTS_PER_BATCH):
            batch = encoded[start : start + _CONTEXTS_PER_BATCH]
            reading = self.infiller.read([ids for ids, *_ in batch])
            fits = self.infiller.criticise(reading)[:, style].tolist()
            for (ids, number, context, prior), states, fit in zip(
                batch, reading.states, fits, strict=True
            ):
                score = ranking.context_weight * fit + ranking.tagger_weight * prior
                worths = [self.meanings.worth(word, ranking) for word in _removed(context)]
                openings.append(_Opening(number, context, states[: len(ids)], score, worths))
        return openings

    def _fill(self, openings: list[_Opening], style: int, beams: int) -> list[list[Candidate]]:
        device = self.infiller.device
        likeness = self.meanings.likeness([w for one in openings for w in _removed(one.context)])
        worths = torch.tensor([worth for one in openings for worth in one.worths], device=device)
        edges = list(accumulate(len(one.worths) for one in openings))[:-1]
        refunds = (worths.unsqueeze(1) * likeness).tensor_split(edges)
        requests = [
            Request(len(o.context.spans), r) for o, r in zip(openings, refunds, strict=True)
        ]
        states = pad_sequence([one.states for one in openings], batch_first=True)
        lengths = torch.tensor([[len(one.states)] for one in openings], device=device)
        reading = Reading(states, torch.arange(states.shape[1], device=device) < lengths)
        found = find_fills(self.infiller, reading, requests, style, beams, self.longest_fill)
        candidates: list[list[Candidate]] = []
        for (_, context, _, score, lost), fillings in zip(openings, found, strict=True):
            candidates.append([])
            for fills, log_likelihood, refund in fillings:
                words = context.fill(fills)
                if words and (changes := changed_spans(context.words, words)):
                    cost = sum(lost) - refund + self.ranking.span_cost * len(changes)
                    candidates[-1].append(Candidate(words, score + log_likelihood - cost))
        return candidates

    def _choose(self, waiting: list[list[Candidate]], target: str) -> list[Candidate | None]:
        """Style only lowers a score, so a candidate that is already behind need not be read."""
        best: list[Candidate | None] = [None] * len(waiting)
        column, ranking = self.classifier.styles.index(target), self.ranking
        for turn in range(max(map(len, waiting), default=0)):
            hopeful = [
                (number, group[turn])
                for number, (group, leader) in enumerate(zip(waiting, best, strict=True))
                if turn < len(group) and (leader is None or group[turn].score > leader.score)
            ]
            styles = self.classifier.log_probabilities([one.words for _, one in hopeful])
            others = styles.index_fill(1, torch.tensor(column), -math.inf).logsumexp(1)
            log_odds = styles[:, column] - others
            terms = ranking.style_weight * logsigmoid(log_odds - ranking.style_margin)
            for (number, one), odds, term in zip(
                hopeful, log_odds.tolist(), terms.tolist(), strict=True
            ):
                best[number] = better(
                    best[number], replace(one, score=one.score + term, log_odds=odds)
                )
        return best


def better(first: Candidate | None, second: Candidate | None) -> Candidate | None:
    return second if first is None or (second and second.score > first.score) else first


def _sparing_numbers(words: Words, odds: Sequence[float]) -> list[float]:
    return [
        -math.inf if place % 2 and is_specific(words[place // 2]) else value
        for place, value in enumerate(odds)
    ]


def _removed(context: Context) -> Words:
    return [word for hole in context.holes for word in hole]


def _promise(opening: _Opening) -> float:
    return opening.score - _EXPECTED_LOSS * sum(opening.worths) - len(opening.context.spans)


def _distinct(candidates: list[Candidate]) -> list[Candidate]:
    """Best first."""
    seen: dict[tuple[str, ...], Candidate] = {}
    for one in sorted(candidates, key=lambda one: -one.score):
        seen.setdefault(tuple(one.words), one)
    return list(seen.values())
