"""Teaches the language model each style's next word."""

import math
from collections.abc import Iterator, Sequence

import torch

from tst.attributes.language_model import LanguageModel
from tst.text.tokens import Words
from tst.training.batches import BalancedBatches
from tst.training.loop import make_adamw
from tst.training.schedule import Schedule

Groups = Sequence[Sequence[Words]]  # by style


class LanguageTask:
    def __init__(
        self, network: LanguageModel, train: Groups, dev: Groups, schedule: Schedule, seed: int
    ) -> None:
        self.network, self._schedule, self._dev = network, schedule, dev
        self._train = [list(map(network.encode, group)) for group in train]
        lengths = [list(map(len, group)) for group in self._train]
        self._batches = BalancedBatches(lengths, schedule.batch_size, seed)

    @torch.no_grad()
    def start_from_counts(self) -> None:
        """So that no steps go to learning how common each word is."""
        for bias, group in zip(self.network.biases, self._train, strict=True):
            ids = torch.tensor([number for row in group for number in row])
            bias.copy_(ids.bincount(minlength=len(bias)).log1p())

    def optimizers(self) -> dict[str, torch.optim.Optimizer]:
        return {"loss": make_adamw(self.network, self._schedule)}

    def losses(self, step: int) -> Iterator[tuple[str, torch.Tensor]]:
        batch = self._batches[step]
        rows = [self._train[style][number] for style, number in batch]
        total = self.network(rows, [style for style, _ in batch]).sum()
        yield "loss", -total / sum(map(len, rows))

    def validate(self) -> dict[str, float]:
        own = [
            read[style]
            for style, group in enumerate(self._dev)
            for read in self.network.read(group)
        ]
        loss = -torch.cat(own).mean().item()
        return {"dev_loss": loss, "dev_perplexity": math.exp(loss)}

    def merit(self, scores: dict[str, float]) -> float:
        return -scores["dev_loss"]
