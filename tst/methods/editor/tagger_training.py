"""Teaches the editor's tagger where edits fall.

It learns first from sentences that were spoiled at random, and then from the editor's own search.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from accelerate.utils import set_seed
from torch.nn.functional import binary_cross_entropy_with_logits
from tqdm import tqdm

from tst.attributes.classifier import StyleClassifier
from tst.attributes.deletion import Deletion
from tst.errors import TstError
from tst.methods.editor.network import Encoded, Infiller, Tagger
from tst.methods.editor.search import Filler, Meanings, Request, Searcher
from tst.methods.editor.settings import EditorTraining, Effort
from tst.methods.editor.spans import (
    Context,
    WordCounts,
    changed_spans,
    draw_context,
    places_of,
    suspect,
)
from tst.methods.interface import TrainingJob
from tst.storage.files import read_json, write_json
from tst.text.tokens import Words
from tst.training.batches import BalancedBatches
from tst.training.loop import fit, make_adamw
from tst.training.ranks import from_first_rank
from tst.training.schedule import Schedule

Sentences = Mapping[str, Sequence[Deletion]]
Groups = Sequence[Sequence[Deletion]]  # by style

_SENTENCES_PER_SEARCH = 1024
# The share of searched pairs that are dropped as the worst.
_DROPPED = 0.1
# One sentence in this many is spoiled by removal alone, which teaches insertion.
_SENTENCES_PER_REMOVAL = 8

_PAIRS_PER_HELD_OUT = 40
_MIN_TAGGER_STEPS = 40
# The weight, in the tagger's loss, of its squared drift from the Delete Transformer's logits.
_STYLE_WEIGHT = 0.2


class EditPair(NamedTuple):
    """A real sentence of the style `source`, and one made from it for the style `target`."""

    real: Words
    made: Words
    source: int
    target: int


def train_tagger(
    job: TrainingJob,
    train: Sentences,
    counts: WordCounts,
    infiller: Infiller,
    settings: EditorTraining,
) -> Tagger:
    """Return a tagger trained on a round of spoiled sentences, then on rounds of searched ones."""
    classifier = StyleClassifier.load(job.inputs["classifier"])
    set_seed(job.seed)
    folder = job.inputs["classifier"] / "network"
    tagger = Tagger.from_pretrained(folder, classifier, settings.dropout)
    tagger.network.get_input_embeddings().requires_grad_(not settings.freeze_embeddings)
    meanings = Meanings(classifier, counts, infiller.words)

    def make_pairs(number: int, groups: Groups) -> list[EditPair]:
        saved = job.checkpoints / f"pairs-{number}.json"
        if not saved.exists():
            set_seed(job.seed)
            if number == 0:
                random = np.random.default_rng(job.seed)
                made = spoil(groups, infiller, counts, settings.longest_fill, random)
            else:
                searcher = Searcher(
                    infiller, tagger.frozen(), meanings, settings.ranking, settings.longest_fill
                )
                made = search_pairs(groups, searcher, settings.efforts)
            write_json(saved, made)
        return [EditPair(*pair) for pair in read_json(saved)]

    taken, rounds = 0, []
    for number, rate in enumerate([settings.spoiled_per_step, *settings.searched_per_step]):
        size = math.ceil(rate * settings.steps / len(train))
        groups = [_take(train[style], taken, size) for style in infiller.styles]
        taken += size
        pairs = from_first_rank(partial(make_pairs, number, groups))
        loss = _teach(job, tagger, pairs, settings, number)
        rounds.append({"pairs": len(pairs), "tagger_loss": loss})
    job.manifest.details = {"rounds": rounds}
    return tagger


def _take(group: Sequence[Deletion], start: int, size: int) -> list[Deletion]:
    """A small corpus is read again from its beginning."""
    return [group[(start + i) % len(group)] for i in range(size)]


def spoil(
    groups: Groups,
    infiller: Infiller,
    counts: WordCounts,
    longest: int,
    random: np.random.Generator,
) -> list[EditPair]:
    """Return pairs in which the sentences' suspected spans get random fills of another style.

    Only undoing that is worth learning.
    """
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
            EditPair(context.words, made, source, target)
            for context, fill in zip(contexts, fills, strict=True)
            if (made := context.fill(fill))
        ]
    return pairs


def search_pairs(groups: Groups, searcher: Searcher, efforts: Sequence[Effort]) -> list[EditPair]:
    """Return the sentences paired with their best rewrites in another style, less the worst."""
    scored = []
    for source, target, batch in _batches(groups, "searching"):
        drafts = searcher.search([one.words for one in batch], target, efforts)
        scored += [
            (draft.score, EditPair(one.words, draft.words, source, target))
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
                for start in range(0, len(chosen), _SENTENCES_PER_SEARCH):
                    batch = chosen[start : start + _SENTENCES_PER_SEARCH]
                    yield source, target, batch
                    bar.update(len(batch))


def _teach(
    job: TrainingJob, tagger: Tagger, pairs: list[EditPair], settings: EditorTraining, number: int
) -> float:
    """Train the tagger on one round's pairs, and return its loss on those held out."""
    if len(pairs) < 2:
        raise TstError("The editor found no edits to learn from. Give it more text, or more steps.")
    random, both_ways = np.random.default_rng([job.seed, number]), number > 0
    taught = [pair for i, pair in enumerate(pairs) if i % _PAIRS_PER_HELD_OUT]
    lessons = list(lessons_from(taught, both_ways, random))
    held_out = list(lessons_from(pairs[::_PAIRS_PER_HELD_OUT], both_ways, random))
    steps = math.ceil(settings.tagger_epochs * len(lessons) / settings.batch_size)
    if steps < _MIN_TAGGER_STEPS:
        print(
            f"tagger {number}: {_MIN_TAGGER_STEPS} steps, the least. tagger_epochs gives {steps}."
        )
        steps = _MIN_TAGGER_STEPS
    changes = {"steps": steps, "validate_every": steps, "learning_rate": settings.tagger_rate}
    schedule = settings.model_copy(update=changes)
    task = TaggerTask(tagger, lessons, held_out, schedule, job.seed + number)
    checkpoints = job.checkpoints / f"tagger-{number}"
    return fit(task, schedule, job.seed, checkpoints, f"tagger {number}").best_point["dev_loss"]


class Lesson(NamedTuple):
    """An example for the tagger: editing the context's spans gives it the target style."""

    context: Context
    target: int


def lessons_from(
    pairs: Sequence[EditPair], searched: bool, random: np.random.Generator
) -> Iterator[Lesson]:
    """Yield the tagger's lessons in undoing each pair's edits, and in making them if `searched`."""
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


class _EncodedLesson(NamedTuple):
    encoded: Encoded
    places: list[int]
    target: int
    styles: torch.Tensor  # the Delete Transformer's log-probabilities


class TaggerTask:
    """Teaches the tagger where edits fall, and to keep the Delete Transformer's view of style."""

    def __init__(
        self,
        network: Tagger,
        train: Sequence[Lesson],
        held_out: Sequence[Lesson],
        schedule: Schedule,
        seed: int,
    ) -> None:
        self.network, self._schedule = network, schedule
        self._train, self._held_out = self._encode(train), self._encode(held_out)
        lengths = [len(one.encoded.ids) for one in self._train]
        self._batches = BalancedBatches([lengths], schedule.batch_size, seed)

    def optimizers(self) -> dict[str, torch.optim.Optimizer]:
        return {"loss": make_adamw(self.network, self._schedule)}

    def losses(self, step: int) -> Iterator[tuple[str, torch.Tensor]]:
        batch = [self._train[number] for _, number in self._batches[step]]
        yield "loss", self._total_loss(batch) / len(batch)

    def validate(self) -> dict[str, float]:
        examples, size = self._held_out, self._schedule.batch_size
        parts = [self._total_loss(examples[i : i + size]) for i in range(0, len(examples), size)]
        return {"dev_loss": float(sum(parts)) / len(examples)}

    def merit(self, scores: dict[str, float]) -> float:
        return -scores["dev_loss"]

    def _encode(self, lessons: Sequence[Lesson]) -> list[_EncodedLesson]:
        encoded = self.network.encode([one.context.words for one in lessons])
        styles = self.network.classifier.classify_ids([one.ids for one in encoded])
        return [
            _EncodedLesson(pieces, places_of(one.context.spans), one.target, row)
            for pieces, one, row in zip(encoded, lessons, styles, strict=True)
        ]

    def _total_loss(self, batch: Sequence[_EncodedLesson]) -> torch.Tensor:
        log_odds, logits = self.network(
            [one.encoded for one in batch], [one.target for one in batch]
        )
        wanted, is_place = torch.zeros(log_odds.shape), log_odds != -torch.inf
        for row, one in enumerate(batch):
            wanted[row, one.places] = 1
        marking = binary_cross_entropy_with_logits(
            log_odds[is_place], wanted.to(log_odds)[is_place], reduction="sum"
        )
        errors = logits - torch.stack([one.styles for one in batch]).to(logits)
        return marking + _STYLE_WEIGHT * torch.var(errors, 1).sum()
