"""Searches for a rewrite: tags a sentence, fills the likeliest spans, and checks the results.

Training runs this search too, so a change here retrains the editor.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, Protocol

import numpy as np
import torch
from torch.nn.functional import normalize
from torch.nn.utils.rnn import pad_sequence
from transformers import DynamicCache, EncoderDecoderCache

from tst.attributes.classifier import StyleClassifier
from tst.methods.editor.network import Infiller, Reading, Tagger, Tags
from tst.methods.editor.settings import Effort, Ranking
from tst.methods.editor.spans import Context, WordCounts, changed_spans, likeliest_spans
from tst.text.protection import is_specific
from tst.text.tokens import Words
from tst.training.batches import pad

_ROWS_PER_BATCH = 384
# Exact rewards are worked out for this many words a step.
_SHORTLIST = 32
# In nats: how far behind a context's best fill another is still pursued.
_REACH = 6.0


class Request(NamedTuple):
    """A sentence whose holes are to be filled, and the rewards that words earn in them."""

    context: Context
    # (reward, word of the vocabulary). Each reward is earned once, by its best word.
    rewards: torch.Tensor


class Filling(NamedTuple):
    """One way to fill a context, with words for each hole."""

    fills: list[Words]
    # The log-likelihood, plus rewards, less the cost of repeats.
    score: float


@dataclass(frozen=True)
class Filler:
    """Runs a beam search over the infiller, in one style and drawn towards rewarded words."""

    infiller: Infiller
    style: int
    longest: int
    # (word of the vocabulary,): for writing a word that the sentence already has.
    repeat_costs: torch.Tensor
    width: int = 1
    # A beam is dropped once it falls this far behind the best.
    reach: float = math.inf
    # Draws words at random; scores then mean nothing.
    sampled: bool = False

    @torch.no_grad()
    def fill(self, requests: Sequence[Request]) -> list[list[Filling]]:
        """Return up to `width` fillings for each request, best first."""
        encoded = [self.infiller.encode(one.context) for one in requests]
        order = sorted(range(len(requests)), key=lambda number: len(encoded[number]))
        found: dict[int, list[Filling]] = {}
        size = max(1, _ROWS_PER_BATCH // self.width)
        for batch in (order[start : start + size] for start in range(0, len(order), size)):
            reading = self.infiller.read([encoded[i] for i in batch])
            beams = self._search(reading, [requests[i] for i in batch])
            found.update(zip(batch, beams, strict=True))
        return [found[i] for i in range(len(requests))]

    def _search(self, reading: Reading, requests: Sequence[Request]) -> list[list[Filling]]:
        infiller, width = self.infiller, self.width
        device, close, vectors = infiller.device, infiller.close, infiller.vectors()
        holes = torch.tensor([[len(one.context.spans)] for one in requests], device=device)
        # (context, reward, word or close)
        rewards = pad_sequence([one.rewards for one in requests], batch_first=True)
        rewards = _with_close(rewards.to(device))
        most_rewards, repeat_costs = rewards.sum(1), _with_close(self.repeat_costs.to(device))
        kept = pad([self._kept_ids(one.context) for one in requests], close, device).long()

        # A beam is a slot. An open one has a row in the cache; a finished one only keeps its score.
        scores = torch.full((len(requests), width), -torch.inf, device=device)
        scores[:, 0] = 0
        is_open = scores.isfinite()
        contexts = torch.arange(len(requests), device=device).unsqueeze(1)
        closed, length = (torch.zeros_like(scores, dtype=torch.long) for _ in range(2))
        earned = scores.new_zeros(*scores.shape, rewards.shape[1])
        history = torch.empty(*scores.shape, 0, dtype=torch.long, device=device)
        ids = torch.full((len(requests), 1), close, device=device)
        cache = EncoderDecoderCache(DynamicCache(), DynamicCache())
        while is_open.any():
            owner = is_open.nonzero()[:, 0]
            styles = torch.full_like(owner, self.style)
            states = infiller.write(vectors[ids], styles, reading.take(owner), cache)
            following = infiller.predict(states[:, -1], vectors)
            present = torch.cat([kept[owner], history[is_open]], 1)
            following.scatter_(1, present, following.gather(1, present) - repeat_costs[present])
            if self.sampled:
                following -= torch.empty_like(following).exponential_().log_()
            following[length[is_open] == self.longest, :close] = -torch.inf
            listed = (following + most_rewards[owner]).topk(min(_SHORTLIST, close + 1)).indices
            unearned = rewards[owner.unsqueeze(1), :, listed] - earned[is_open].unsqueeze(1)

            # (context, beam, continuation). A finished beam has one: itself, at no cost.
            gains = scores.new_full((*scores.shape, listed.shape[1]), -torch.inf)
            gains[..., 0] = 0
            gains[is_open] = following.gather(1, listed) + unearned.clamp(min=0).sum(-1)
            outputs = torch.full(gains.shape, close, device=device)
            outputs[is_open] = listed
            scores, chosen = (scores.unsqueeze(-1) + gains).flatten(1).topk(width)
            scores[scores < scores[:, :1] - self.reach] = -torch.inf
            parent, output = chosen // gains.shape[2], outputs.flatten(1).gather(1, chosen)

            history = torch.cat([history[contexts, parent], output.unsqueeze(-1)], dim=-1)
            earned = torch.maximum(earned[contexts, parent], rewards[contexts, :, output])
            closed = closed[contexts, parent] + (output == close)
            length = (length[contexts, parent] + 1) * (output != close)
            row_of = is_open.flatten().cumsum(0).view_as(is_open) - 1
            is_open = (closed < holes) & scores.isfinite()
            cache.reorder_cache(row_of[contexts, parent][is_open])  # type: ignore[arg-type]
            ids = (output + closed * (output == close))[is_open].unsqueeze(1)

        return [
            [
                Filling(self._spell(row)[: len(request.context.spans)], score)
                for row, score in zip(*beams, strict=True)
                if score > -math.inf
            ]
            for request, *beams in zip(requests, history.tolist(), scores.tolist(), strict=True)
        ]

    def _kept_ids(self, context: Context) -> list[int]:
        ids = self.infiller.ids
        return [ids[word] for run in context.runs for word in run if word in ids]

    def _spell(self, ids: list[int]) -> list[Words]:
        fills: list[Words] = [[]]
        for number in ids:
            if number == self.infiller.close:
                fills.append([])
            else:
                fills[-1].append(self.infiller.words[number])
        return fills


def _with_close(by_word: torch.Tensor) -> torch.Tensor:
    """Closing a fill neither earns nor costs."""
    return torch.nn.functional.pad(by_word, (0, 1))


class Meanings:
    """Prices an edit's content: each removed word's worth, and what new words make up for.

    In pretrained embeddings a word lies near its opposite, which is what a rewrite needs.
    """

    def __init__(self, classifier: StyleClassifier, counts: WordCounts, vocabulary: Words) -> None:
        self._tokenizer, self._counts = classifier.tokenizer, counts
        self._table = classifier.network.get_input_embeddings().weight.detach().cpu()
        uncentred = torch.stack([self._embed(word) for word in vocabulary])
        self._centre = uncentred.mean(0)
        self._vocabulary = normalize(uncentred - self._centre)
        leans = [[counts.lean(word, style) for word in vocabulary] for style in classifier.styles]
        self._leans = self._table.new_tensor(leans) ** 2
        self.likeness = lru_cache(maxsize=4096)(self._compare)

    def worth(self, word: str, ranking: Ranking) -> float:
        """Return the cost of removing `word`, in nats.

        A rare word says more than a common one, and more of content if no style favours it.
        """
        neutrality = 1 - ranking.style_discount * self._counts.strongest_lean(word)
        return ranking.word_cost + ranking.content_weight * self._counts.rarity(word) * neutrality

    def request(self, context: Context, target: int, ranking: Ranking) -> Request:
        """Return a request that rewards likeness to each removed word, and lean to `target`."""
        rewards = [self.worth(word, ranking) * self.likeness(word) for word in context.removed]
        return Request(context, torch.stack([*rewards, ranking.lean_weight * self._leans[target]]))

    def repeat_costs(self, target: int, ranking: Ranking) -> torch.Tensor:
        """Return the cost of repeating each word, as (word of the vocabulary,).

        Without it, two holes would often get the style's commonest word twice.
        """
        return torch.mul(self._leans[target], ranking.repeat_cost)

    def _compare(self, word: str) -> torch.Tensor:
        """The likeness of `word` to each of the vocabulary's, from 0 to 1."""
        vector = normalize(self._embed(word) - self._centre, dim=0)
        return self._vocabulary.mv(vector).clamp(min=0)

    def _embed(self, word: str) -> torch.Tensor:
        pieces = self._tokenizer(word, add_special_tokens=False)["input_ids"]
        vector: torch.Tensor = self._table[pieces or [self._tokenizer.unk_token_id]].mean(0)
        return vector


class Reader(Protocol):
    """Tells how well whole sentences read, in nats. Training searches without one."""

    def baselines(self, sources: Sequence[Sequence[str]]) -> list[float]:
        """Return each source's merit, which its rewrites are measured against."""

    def merits(self, rewrites: Sequence[Sequence[str]], target: int) -> list[float]:
        """Return each rewrite's merit as a sentence of the style `target`."""


class Draft(NamedTuple):
    """A sentence that the tagger has checked: a rewrite, or the source that it starts from."""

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
class _Searched:
    """How far one sentence's search has come."""

    source: Draft
    baseline: float
    best: Draft | None = None
    fresh_tried: int = 0
    extended: Draft | None = None
    checked: set[tuple[str, ...]] = field(default_factory=set)


@dataclass(frozen=True)
class Searcher:
    """Finds the best rewrite of each sentence, and tries harder while that is still poor."""

    infiller: Infiller
    tagger: Tagger
    meanings: Meanings
    ranking: Ranking
    longest_fill: int
    proofreader: Reader | None = None

    @torch.no_grad()
    def search(
        self, sentences: Sequence[Words], target: int, efforts: Sequence[Effort]
    ) -> list[Draft | None]:
        """Return each sentence's best rewrite in the style `target`, or None if none is found."""
        reader, tagged = self.proofreader, self.tagger.tag(sentences, target)
        baselines = reader.baselines(sentences) if reader else [0.0] * len(sentences)
        states = [
            _Searched(Draft(words, 0, 0, tags), baseline, checked={tuple(words)})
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
        self, states: list[_Searched], target: int, effort: Effort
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
        self, states: list[_Searched], proposed: list[dict[tuple[str, ...], float]], target: int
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
        self, states: list[_Searched], queues: list[list[_Proposal]], target: int, effort: Effort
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
    """The log-odds of the draft's places, with -inf for numbers and other specific words."""
    return [
        -np.inf if place % 2 and is_specific(draft.words[place // 2]) else odds
        for place, odds in enumerate(draft.tags.places)
    ]
