"""Fluency: a language model's loss, from the start token."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import torch
from torch.nn.functional import cross_entropy
from transformers import AutoModelForCausalLM

from tst.errors import TstError
from tst.evaluation.forms import natural_form
from tst.evaluation.judge_model import JudgeModel
from tst.evaluation.rewrites import Statistics
from tst.training.batches import batches_by_length
from tst.training.devices import choose_device
from tst.training.pretrained import load_network, load_tokenizer


class FluencyJudge(JudgeModel):
    def statistics(self, texts: Sequence[str]) -> Statistics:
        """Each text's total loss and number of tokens."""
        return self.verdicts([natural_form(text) for text in texts], self._measure)

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        network = load_network(AutoModelForCausalLM, self.model).to(choose_device()).eval()
        return network, load_judging_tokenizer(self.model)

    def _measure(self, forms: list[str]) -> list[tuple[float, int]]:
        return measure_losses(*self._loaded, forms)


def load_judging_tokenizer(model: str) -> Any:
    tokenizer = load_tokenizer(model)
    if tokenizer.bos_token_id is None:
        raise TstError(f"{model} has no start token, so it cannot judge a first word.")
    return tokenizer


@torch.no_grad()
def measure_losses(network: Any, tokenizer: Any, forms: list[str]) -> list[tuple[float, int]]:
    # A text longer than the model's context is read in windows, each from the start token.
    size = network.config.max_position_embeddings
    rows = tokenizer(forms, add_special_tokens=False, split_special_tokens=True)["input_ids"]
    owners, windows = [], []
    for owner, ids in enumerate(rows):
        for start in range(0, len(ids), size):
            owners.append(owner)
            windows.append([tokenizer.bos_token_id, *ids[start : start + size]])
    totals = [0.0] * len(forms)
    for batch in batches_by_length([len(window) for window in windows], max_tokens=1024):
        ids = torch.tensor([windows[i] for i in batch], device=network.device)
        logits = network(input_ids=ids[:, :-1], use_cache=False).logits
        losses = cross_entropy(logits.flatten(0, 1), ids[:, 1:].flatten(), reduction="none")
        for i, loss in zip(batch, losses.view(len(batch), -1).sum(1).tolist(), strict=True):
            totals[owners[i]] += loss
    return list(zip(totals, map(len, rows), strict=True))
