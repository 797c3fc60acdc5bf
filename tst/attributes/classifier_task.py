"""Fine-tuning the Delete Transformer, as a task for the training loop."""

from collections.abc import Iterator

import torch
from torch.nn.functional import cross_entropy, nll_loss

from tst.attributes.classifier import StyleClassifier
from tst.text.tokens import Words
from tst.training.batches import BalancedBatches, pad
from tst.training.loop import make_adamw
from tst.training.schedule import Schedule


class ClassifierTask:
    def __init__(
        self,
        classifier: StyleClassifier,
        train: dict[str, list[Words]],
        dev: dict[str, list[Words]],
        schedule: Schedule,
        seed: int,
    ) -> None:
        styles = classifier.styles
        self.network = classifier.network
        self._classifier, self._schedule = classifier, schedule
        self._ids = [[one.ids for one in classifier.encode(train[style])] for style in styles]
        lengths = [[len(row) for row in rows] for rows in self._ids]
        self._batches = BalancedBatches(lengths, schedule.batch_size, seed)
        self._dev = [words for style in styles for words in dev[style]]
        self._dev_labels = torch.tensor([i for i, style in enumerate(styles) for _ in dev[style]])
        self.at_length_limit = sum(row.count(classifier.max_tokens) for row in lengths)

    def optimizers(self) -> dict[str, torch.optim.Optimizer]:
        return {"loss": make_adamw(self.network, self._schedule)}

    def losses(self, step: int) -> Iterator[tuple[str, torch.Tensor]]:
        batch, device = self._batches[step], self.network.device
        rows = [self._ids[style][sentence] for style, sentence in batch]
        logits = self.network(
            input_ids=pad(rows, self._classifier.tokenizer.pad_token_id, device),
            attention_mask=pad([[1] * len(row) for row in rows], 0, device),
        ).logits
        yield "loss", cross_entropy(logits, torch.tensor([s for s, _ in batch], device=device))

    def validate(self) -> dict[str, float]:
        predicted = self._classifier.log_probabilities(self._dev)
        is_right = predicted.argmax(-1) == self._dev_labels
        return {
            "dev_loss": nll_loss(predicted, self._dev_labels).item(),
            "dev_accuracy": 100 * is_right.double().mean().item(),
        }

    def merit(self, scores: dict[str, float]) -> float:
        # Reranking uses the probabilities, which the loss measures and accuracy does not.
        return -scores["dev_loss"]
