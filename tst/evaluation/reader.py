"""Reads a rewrite beside its source with one encoder, whose states show sense and content.

The encoder is DeBERTa-v3 (He et al., 2021), which was pretrained to spot replaced words, and then
tuned to tell whether one sentence follows from another. We change none of its weights.
"""

import json
from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
import torch
from transformers import AutoModel

from tst.evaluation.neural_judges import JudgeModel
from tst.evaluation.rewrites import Statistics
from tst.storage.cache import Numbers
from tst.training.batches import batches_by_length
from tst.training.pretrained import for_inference, load_network, load_tokenizer

# The last two layers know little besides entailment.
LAYERS = 10
_TOKENS_PER_BATCH = 1024

# A source and its rewrite, in the natural form.
Pair = tuple[str, str]


class ReaderJudge(JudgeModel):
    """Sums up a rewrite as the mean of its tokens' states, having read its source first."""

    def states(self, pairs: Sequence[Pair]) -> Statistics:
        """Return each pair's state, as (pair, width). Probes are fitted on these."""
        return self.verdicts(list(map(json.dumps, pairs)), partial(self._read, None))

    def probe(self, pairs: Sequence[Pair], probes: Statistics) -> Statistics:
        """Return `states(pairs) @ probes`, caching only that. `probes` is (width, probe)."""
        keys = list(map(json.dumps, pairs))
        return self.verdicts(keys, partial(self._read, probes), variant=probes.tolist())

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        network = for_inference(load_network(AutoModel, self.model, num_hidden_layers=LAYERS))
        for layer in network.encoder.layer:
            layer.attention.self.register_forward_pre_hook(_keep_near_positions, with_kwargs=True)
        return network, load_tokenizer(self.model)

    @torch.no_grad()
    def _read(self, probes: Statistics | None, keys: list[str]) -> list[Numbers]:
        network, tokenizer = self._loaded
        sources, outputs = map(list, zip(*map(json.loads, keys), strict=True))
        rows = tokenizer(sources, outputs, split_special_tokens=True)["input_ids"]
        states = np.empty((len(rows), network.config.hidden_size))
        for batch in batches_by_length([len(row) for row in rows], _TOKENS_PER_BATCH):
            ids = torch.tensor([rows[i] for i in batch], device=network.device)
            hidden = network(input_ids=ids).last_hidden_state  # (pair, token, width)
            for i, own in zip(batch, hidden, strict=True):
                # The rewrite follows the first separator.
                start = min(rows[i].index(tokenizer.sep_token_id) + 1, len(own) - 1)
                states[i] = own[start:].mean(0).cpu().numpy()
        numbers: list[Numbers] = (states if probes is None else states @ probes).round(4).tolist()
        return numbers


def _keep_near_positions(attention: Any, arguments: Any, options: Any) -> tuple[Any, Any]:
    """Hand a layer only the distances that occur in its batch. The result is the same.

    transformers copies all 512 for every row, which on short texts takes over half of the time.
    """
    distances = options["rel_embeddings"]  # (distance, width), with distance 0 in the middle
    middle = len(distances) // 2
    span = attention.pos_ebd_size = min(arguments[0].shape[1], middle)
    return arguments, options | {"rel_embeddings": distances[middle - span : middle + span]}
