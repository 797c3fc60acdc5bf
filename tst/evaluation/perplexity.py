"""Fluency: perplexity under a third party's language model, as published."""

import math
from collections.abc import Sequence

import torch
from torch.nn.functional import cross_entropy
from tqdm import tqdm
from transformers import AutoModelForCausalLM

from tst.errors import TstError
from tst.evaluation.forms import natural_form
from tst.training.batches import batches_by_length
from tst.training.devices import choose_device
from tst.training.pretrained import load_network, load_tokenizer


class FluencyJudge:
    def __init__(self, model: str) -> None:
        self._tokenizer = load_tokenizer(model)
        if self._tokenizer.bos_token_id is None:
            raise TstError(f"{model} has no start token, so it cannot judge a first word.")
        self._network = load_network(AutoModelForCausalLM, model).to(choose_device()).eval()
        self._known: dict[str, tuple[float, int]] = {}

    def perplexity(self, texts: Sequence[str]) -> float | None:
        """From the total loss over the total tokens. None when there is no token."""
        statistics = self.statistics(texts)
        tokens = sum(count for _, count in statistics)
        return math.exp(math.fsum(loss for loss, _ in statistics) / tokens) if tokens else None

    def statistics(self, texts: Sequence[str]) -> list[tuple[float, int]]:
        """Each text's total loss and number of tokens."""
        forms = [natural_form(text) for text in texts]
        self._measure([form for form in dict.fromkeys(forms) if form not in self._known])
        return [self._known[form] for form in forms]

    @torch.no_grad()
    def _measure(self, forms: list[str]) -> None:
        # A text longer than the model's context is read in windows, each from the start token.
        size = self._network.config.max_position_embeddings
        owners, windows = [], []
        for form in forms:
            ids = self._tokenizer.encode(form, add_special_tokens=False)
            self._known[form] = (0.0, len(ids))
            for start in range(0, len(ids), size):
                owners.append(form)
                windows.append([self._tokenizer.bos_token_id, *ids[start : start + size]])
        batches = list(batches_by_length([len(window) for window in windows], max_tokens=1024))
        for batch in tqdm(batches, "perplexity", unit="batch", delay=10, mininterval=2):
            rows = torch.tensor([windows[i] for i in batch], device=self._network.device)
            logits = self._network(input_ids=rows[:, :-1], use_cache=False).logits
            losses = cross_entropy(logits.flatten(0, 1), rows[:, 1:].flatten(), reduction="none")
            for i, loss in zip(batch, losses.view(len(batch), -1).sum(1).tolist(), strict=True):
                total, count = self._known[owners[i]]
                self._known[owners[i]] = (total + loss, count)
