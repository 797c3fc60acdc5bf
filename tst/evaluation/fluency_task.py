"""Fine-tuning a language model on the corpus, as a task for the training loop."""

from collections.abc import Iterator

import torch
from torch.nn.functional import cross_entropy
from transformers import AutoModelForCausalLM

from tst.evaluation.perplexity import load_judging_tokenizer, measure_losses
from tst.training.batches import BalancedBatches, pad
from tst.training.devices import choose_device
from tst.training.loop import make_adamw
from tst.training.precision import exact_logits
from tst.training.pretrained import load_network
from tst.training.schedule import FineTuning


class FluencyTask:
    def __init__(
        self, train: list[list[str]], dev: list[str], settings: FineTuning, seed: int
    ) -> None:
        """`train` is (style, text)."""
        self.tokenizer = load_judging_tokenizer(settings.model)
        network = load_network(AutoModelForCausalLM, settings.model, dropout=settings.dropout)
        network.get_input_embeddings().requires_grad_(not settings.freeze_embeddings)
        self.network = network.to(choose_device())
        self._train, self._dev, self._settings = train, dev, settings
        lengths = [[len(text) for text in texts] for texts in train]
        self._batches = BalancedBatches(lengths, settings.batch_size, seed)

    def optimizers(self) -> dict[str, torch.optim.Optimizer]:
        return {"loss": make_adamw(self.network, self._settings)}

    def losses(self, step: int) -> Iterator[tuple[str, torch.Tensor]]:
        texts = [self._train[style][number] for style, number in self._batches[step]]
        start, limit = self.tokenizer.bos_token_id, self._settings.max_tokens
        rows = self.tokenizer(texts, add_special_tokens=False)["input_ids"]
        # Padding comes last, where a causal model's real positions cannot see it.
        ids = pad([[start, *row[:limit]] for row in rows], -1, self.network.device)
        read = self.network.base_model(input_ids=ids[:, :-1].clamp(min=0), use_cache=False)
        has_loss, output_layer = ids[:, 1:] >= 0, self.network.get_output_embeddings().weight
        logits = exact_logits(read.last_hidden_state[has_loss], output_layer)
        yield "loss", cross_entropy(logits, ids[:, 1:][has_loss])

    def validate(self) -> dict[str, float]:
        losses, tokens = zip(*measure_losses(self.network, self.tokenizer, self._dev), strict=True)
        return {"dev_loss": sum(losses) / sum(tokens)}

    def merit(self, scores: dict[str, float]) -> float:
        return -scores["dev_loss"]
