"""Marks where a sentence should be edited. It starts as a copy of the Delete Transformer."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors.torch import load_file, save_file
from torch import nn
from transformers import AutoModel

from tst.attributes.classifier import StyleClassifier
from tst.text.tokens import Words
from tst.training.batches import batches_by_length, pad
from tst.training.devices import choose_device
from tst.training.inference import for_inference
from tst.training.pretrained import load_network

_REMOVE, _INSERT = 0, 1
# Most places stay as they are.
_FIRST_LOG_ODDS = -2.0


class Tagged(NamedTuple):
    ids: list[int]
    # For each place, twice the piece that speaks for it plus its kind; -1 where none does.
    outputs: list[int]


class Tagger(nn.Module):
    def __init__(self, encoder: Any, classifier: StyleClassifier) -> None:
        super().__init__()
        self.encoder, self._classifier = encoder, classifier
        self.head = nn.Linear(encoder.config.hidden_size, 2 * len(classifier.styles))
        nn.init.constant_(self.head.bias, _FIRST_LOG_ODDS)
        self.to(choose_device())

    @classmethod
    def from_pretrained(
        cls, folder: Path, classifier: StyleClassifier, dropout: float | None = None
    ) -> "Tagger":
        return cls(load_network(AutoModel, folder, dropout), classifier)

    @classmethod
    def load(cls, folder: Path, classifier: StyleClassifier) -> "Tagger":
        tagger = cls.from_pretrained(folder, classifier)
        tagger.head.load_state_dict(load_file(folder / "head.safetensors"))
        return for_inference(tagger)

    def save(self, folder: Path) -> None:
        self.encoder.save_pretrained(folder)
        head = {name: weight.cpu() for name, weight in self.head.state_dict().items()}
        save_file(head, folder / "head.safetensors")

    def encode(self, sentences: Sequence[Words]) -> list[Tagged]:
        """A word's first piece speaks for it and for the gap before it."""
        encoded = []
        for words, (ids, owners) in zip(sentences, self._classifier.encode(sentences), strict=True):
            outputs = [-1] * (2 * len(words)) + [2 * (len(ids) - 1) + _INSERT]
            for piece, word in reversed(list(enumerate(owners))):
                if word is not None and words:
                    outputs[2 * word : 2 * word + 2] = 2 * piece + _INSERT, 2 * piece + _REMOVE
            encoded.append(Tagged(ids, outputs))
        return encoded

    def forward(self, batch: Sequence[Tagged], targets: Sequence[int]) -> torch.Tensor:
        """(sentence, place): log-odds of an edit, and -inf where there is no place to read."""
        device = self.head.weight.device
        ids = pad([one.ids for one in batch], -1, device)
        states = self.encoder(input_ids=ids.clamp(min=0), attention_mask=ids >= 0).last_hidden_state
        by_style = (
            self.head(states).float().unflatten(-1, (-1, 2))
        )  # (sentence, piece, style, kind)
        chosen = by_style[torch.arange(len(batch)), :, list(targets)].flatten(1)
        outputs = pad([one.outputs for one in batch], -1, device)
        log_odds: torch.Tensor = chosen.gather(1, outputs.clamp(min=0))
        return log_odds.masked_fill(outputs < 0, -torch.inf)

    @torch.no_grad()
    def place_odds(self, sentences: Sequence[Words], target: str) -> list[list[float]]:
        encoded, style = self.encode(sentences), self._classifier.styles.index(target)
        found = {}
        for batch in batches_by_length([len(one.ids) for one in encoded], max_tokens=2048):
            rows = self([encoded[i] for i in batch], [style] * len(batch)).tolist()
            found |= {i: row[: len(encoded[i].outputs)] for i, row in zip(batch, rows, strict=True)}
        return [found[i] for i in range(len(sentences))]
