"""Says where a sentence must be edited to have a style, and which style it has now.

It starts as a copy of the Delete Transformer. One pass thus both checks a rewrite and shows how to
go on with it.
"""

from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors.torch import load_file, save_file
from torch import nn
from transformers import AutoModelForSequenceClassification

from tst.attributes.classifier import StyleClassifier
from tst.text.tokens import Words
from tst.training.batches import batches_by_length, pad
from tst.training.devices import choose_device
from tst.training.inference import for_inference
from tst.training.pretrained import load_network

_REMOVE, _INSERT = 0, 1
# Most places stay as they are.
_FIRST_LOG_ODDS = -3.0


class Encoded(NamedTuple):
    ids: list[int]
    # For each place, twice the piece that speaks for it plus its kind; -1 where none does.
    outputs: list[int]


class Tags(NamedTuple):
    # Log-odds that each place needs an edit, and of the target style against the rest.
    places: list[float]
    style: float


class Tagger(nn.Module):
    def __init__(self, network: Any, classifier: StyleClassifier) -> None:
        super().__init__()
        self.network, self.classifier = network, classifier
        self.head = nn.Linear(network.config.hidden_size, 2 * len(classifier.styles))
        nn.init.constant_(self.head.bias, _FIRST_LOG_ODDS)
        self.to(choose_device())

    @classmethod
    def from_pretrained(
        cls, folder: Path, classifier: StyleClassifier, dropout: float | None = None
    ) -> "Tagger":
        return cls(load_network(AutoModelForSequenceClassification, folder, dropout), classifier)

    @classmethod
    def load(cls, folder: Path, classifier: StyleClassifier) -> "Tagger":
        tagger = cls.from_pretrained(folder, classifier)
        tagger.head.load_state_dict(load_file(folder / "head.safetensors"))
        return for_inference(tagger)

    def frozen(self) -> "Tagger":
        """A fast copy, while this one goes on learning."""
        copy = Tagger(deepcopy(self.network), self.classifier)
        copy.load_state_dict(self.state_dict())
        return for_inference(copy)

    def save(self, folder: Path) -> None:
        self.network.save_pretrained(folder)
        head = {name: weight.cpu() for name, weight in self.head.state_dict().items()}
        save_file(head, folder / "head.safetensors")

    def encode(self, sentences: Sequence[Words]) -> list[Encoded]:
        """A word's first piece speaks for it and for the gap before it."""
        encoded = []
        for words, (ids, owners) in zip(sentences, self.classifier.encode(sentences), strict=True):
            outputs = [-1] * (2 * len(words)) + [2 * (len(ids) - 1) + _INSERT]
            for piece, word in reversed(list(enumerate(owners))):
                if word is not None and words:
                    outputs[2 * word : 2 * word + 2] = 2 * piece + _INSERT, 2 * piece + _REMOVE
            encoded.append(Encoded(ids, outputs))
        return encoded

    def forward(
        self, batch: Sequence[Encoded], targets: Sequence[int]
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Log-odds (sentence, place), -inf where no piece speaks; and style logits."""
        device = self.head.weight.device
        ids = pad([one.ids for one in batch], -1, device)
        output = self.network(
            input_ids=ids.clamp(min=0), attention_mask=ids >= 0, output_hidden_states=True
        )
        # (sentence, piece, style, kind)
        by_style = self.head(output.hidden_states[-1]).float().unflatten(-1, (-1, 2))
        chosen = by_style[torch.arange(len(batch)), :, list(targets)].flatten(1)
        outputs = pad([one.outputs for one in batch], -1, device)
        log_odds = chosen.gather(1, outputs.clamp(min=0)).masked_fill(outputs < 0, -torch.inf)
        return log_odds, output.logits.float()

    @torch.no_grad()
    def tag(self, sentences: Sequence[Words], target: int) -> list[Tags]:
        encoded, found = self.encode(sentences), {}
        for batch in batches_by_length([len(one.ids) for one in encoded], max_tokens=2048):
            places, logits = self([encoded[i] for i in batch], [target] * len(batch))
            others = logits.index_fill(1, torch.tensor(target, device=logits.device), -torch.inf)
            styles = logits[:, target] - others.logsumexp(1)
            for i, row, style in zip(batch, places.tolist(), styles.tolist(), strict=True):
                found[i] = Tags(row[: len(encoded[i].outputs)], style)
        return [found[i] for i in range(len(sentences))]
