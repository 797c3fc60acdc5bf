"""Teaches the tagger where edits fall, while it keeps the Delete Transformer's view of style."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from tst.methods.editor.lessons import Lesson
from tst.methods.editor.spans import places_of
from tst.methods.editor.tagger import Encoded, Tagger
from tst.training.batches import BalancedBatches
from tst.training.loop import make_adamw
from tst.training.schedule import Schedule

# Of the squared drift from the Delete Transformer's logits.
_STYLE_WEIGHT = 0.2


class _Example(NamedTuple):
    encoded: Encoded
    places: list[int]
    target: int
    styles: torch.Tensor  # the Delete Transformer's log-probabilities


class TaggerTask:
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

    def _encode(self, lessons: Sequence[Lesson]) -> list[_Example]:
        encoded = self.network.encode([one.context.words for one in lessons])
        styles = self.network.classifier.classify_ids([one.ids for one in encoded])
        return [
            _Example(pieces, places_of(one.context.spans), one.target, row)
            for pieces, one, row in zip(encoded, lessons, styles, strict=True)
        ]

    def _total_loss(self, batch: Sequence[_Example]) -> torch.Tensor:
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
