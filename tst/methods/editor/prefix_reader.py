"""The language model, run once over words that sentences begin with in common.

A sentence's candidates differ only from their first edit on.
"""

from collections.abc import Sequence

import torch
from torch import nn

from tst.attributes.language_model import INPUT_SCALE, OUTPUT_SCALE, LanguageModel
from tst.training.batches import pad
from tst.training.inference import for_inference

_SENTENCES_PER_BATCH = 512


class PrefixReader(nn.Module):
    def __init__(self, model: LanguageModel) -> None:
        super().__init__()
        self.model, lstm = model, model.lstm.state_dict()
        # What a word and a style add to the LSTM's gates does not depend on its state.
        self._word_gates = INPUT_SCALE * model.vectors @ lstm["weight_ih_l0"].T
        self._style_gates = model.styles @ lstm["weight_ih_l0"].T + lstm["bias_ih_l0"]
        self.recur = nn.Linear(model.lstm.hidden_size, 4 * model.lstm.hidden_size, device="meta")
        recurrent = {"weight": lstm["weight_hh_l0"], "bias": lstm["bias_hh_l0"]}
        self.recur.load_state_dict(recurrent, assign=True)
        for_inference(self.recur)

    @torch.no_grad()
    def read(self, sentences: Sequence[Sequence[str]]) -> list[torch.Tensor]:
        """As `LanguageModel.read`."""
        rows = list(map(self.model.encode, sentences))
        order = sorted(range(len(rows)), key=rows.__getitem__)
        found: dict[int, torch.Tensor] = {}
        for start in range(0, len(order), _SENTENCES_PER_BATCH):
            batch = order[start : start + _SENTENCES_PER_BATCH]
            read = self._read(pad([rows[i] for i in batch], -1, self._word_gates.device)).cpu()
            found.update((i, one[:, : len(rows[i])]) for i, one in zip(batch, read, strict=True))
        return [found[i] for i in range(len(rows))]

    def _read(self, ids: torch.Tensor) -> torch.Tensor:
        """(sentence, position) -> (sentence, style, position)"""
        model, word_count = self.model, len(self._word_gates)
        found = model.styles.new_zeros(len(ids), len(model.styles), ids.shape[1])
        # (prefix, style, width)
        state = cell = torch.zeros_like(model.styles)[None]
        rows = torch.arange(len(ids), device=ids.device)
        prefix_of, previous = torch.zeros_like(rows), torch.full_like(rows, model.edge)
        for position in range(ids.shape[1]):
            going = ids[rows, position] >= 0
            rows, grown = rows[going], (prefix_of * word_count + previous)[going]
            grown, prefix_of = grown.unique(return_inverse=True)
            parents, words = grown // word_count, grown % word_count
            gates = self.recur(state[parents]) + self._word_gates[words, None] + self._style_gates
            admit, keep, new, show = gates.chunk(4, dim=-1)
            cell = keep.sigmoid() * cell[parents] + admit.sigmoid() * new.tanh()
            state = show.sigmoid() * cell.tanh()
            logits = model.match(OUTPUT_SCALE * model.output(state)).add_(model.biases)
            previous = ids[rows, position]
            found[rows, :, position] = logits.log_softmax(-1)[prefix_of, :, previous]
        return found
