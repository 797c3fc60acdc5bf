"""Teaches the infiller to restore the spans that were cut from real sentences."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import torch

from tst.attributes.deletion import Deletion
from tst.methods.editor.infiller import Infiller
from tst.methods.editor.spans import Context, spans_at
from tst.methods.editor.suspicion import draw_context, suspect
from tst.methods.editor.train_settings import EditorTraining
from tst.methods.editor.word_counts import WordCounts
from tst.training.batches import BalancedBatches, pad
from tst.training.loop import make_adamw


class InfillerTask:
    def __init__(
        self,
        network: Infiller,
        train: Mapping[str, Sequence[Deletion]],
        dev: Mapping[str, Sequence[Deletion]],
        counts: WordCounts,
        settings: EditorTraining,
        seed: int,
    ) -> None:
        self.network = network
        self._counts, self._settings, self._seed = counts, settings, seed
        self._train = [train[style] for style in network.styles]
        lengths = [[self._length(one) for one in group] for group in self._train]
        self._batches = BalancedBatches(lengths, settings.batch_size, seed)
        random = np.random.default_rng(seed)
        self._dev = [
            (number, self._draw(one, number, random))
            for number, style in enumerate(network.styles)
            for one in sorted(dev[style], key=self._length)
        ]

    def optimizers(self) -> dict[str, torch.optim.Optimizer]:
        return {"loss": make_adamw(self.network, self._settings)}

    def losses(self, step: int) -> Iterator[tuple[str, torch.Tensor]]:
        random = np.random.default_rng([self._seed, step])
        batch = [
            (style, self._draw(self._train[style][number], style, random))
            for style, number in self._batches[step]
        ]
        yield "loss", self._total_loss(batch) / len(batch)

    def validate(self) -> dict[str, float]:
        size = self._settings.batch_size
        parts = [self._total_loss(self._dev[i : i + size]) for i in range(0, len(self._dev), size)]
        return {"dev_loss": float(sum(parts)) / len(self._dev)}

    def merit(self, scores: dict[str, float]) -> float:
        return -scores["dev_loss"]

    def _length(self, sentence: Deletion) -> int:
        return len(self.network.encode(Context(sentence.words, ())))

    def _draw(self, sentence: Deletion, style: int, random: np.random.Generator) -> Context:
        chances = suspect(sentence, self.network.styles[style], self._counts)
        words, spans = draw_context(sentence, chances, self._settings.longest_fill, random)
        # A word that the decoder cannot write stays in the context.
        places = [2 * one.start for one in spans if one.start == one.end] + [
            2 * i + 1 for one in spans for i in range(*one) if words[i] in self.network.ids
        ]
        return Context(words, spans_at(places or [2 * spans[0].start]))

    def _total_loss(self, batch: Sequence[tuple[int, Context]]) -> torch.Tensor:
        network = self.network
        inputs: list[list[int]] = []
        targets: list[list[int]] = []
        for _, context in batch:
            inputs.append([])
            targets.append([])
            for number, hole in enumerate(context.holes):
                ids = [network.ids[word] for word in hole]
                inputs[-1] += [network.close + number, *ids]
                targets[-1] += [*ids, network.close]
        styles = torch.tensor([style for style, _ in batch], device=network.device)
        reading = network.read([network.encode(one) for _, one in batch])
        vectors = network.vectors()
        filling = torch.zeros((), device=network.device)
        # Most fills are short, and padding them to the longest would double the decoder's work.
        order = torch.tensor([len(row) for row in inputs]).argsort(stable=True)
        for part in order.tensor_split([len(batch) * 2 // 3] if len(batch) > 1 else []):
            written = pad([inputs[i] for i in part], 0, network.device)
            following = pad([targets[i] for i in part], -1, network.device)
            embedded = torch.nn.functional.embedding(written, vectors)
            states = network.write(embedded, styles[part], reading.take(part))[following >= 0]
            predicted = network.predict(states, vectors)
            filling = filling - predicted.gather(1, following[following >= 0][:, None]).sum()
        return filling
