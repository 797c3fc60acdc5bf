"""Defines a small language model of whole words, which is told the style, for the editor."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import nn
from torch.nn.functional import cross_entropy, embedding

from tst.storage.files import read_json, write_json
from tst.storage.model_folder import read_model
from tst.text.protection import is_specific
from tst.text.tokens import Words
from tst.training.batches import batches_by_length, pad
from tst.training.devices import choose_device
from tst.training.pretrained import for_inference

KIND = "language-model"
# Word vectors start at unit length, which is too short for the LSTM and for sharp predictions.
INPUT_SCALE, OUTPUT_SCALE = 10, 4
_WORDS_PER_BATCH = 1024


def commonest_words(sentences: Iterable[Words], size: int) -> Words:
    """Return the `size` commonest words, other than numbers and such specific ones.

    They are also the infiller's vocabulary, so that the language model knows what it writes.
    """
    used = Counter(word for words in sentences for word in words)
    return [word for word, _ in used.most_common() if not is_specific(word)][:size]


class LanguageModel(nn.Module):
    """A one-layer LSTM that predicts a sentence's next word in a given style.

    Its ids are its words, then one for any other word, then one for a sentence's edge.
    """

    def __init__(self, words: Words, vectors: torch.Tensor, style_count: int) -> None:
        super().__init__()
        self.words, self._ids = words, {word: number for number, word in enumerate(words)}
        self._unknown, self.edge = len(words), len(words) + 1
        width = vectors.shape[1]
        self.vectors = nn.Parameter(torch.cat([vectors, torch.randn(2, width) / width**0.5]))
        self.styles = nn.Parameter(0.3 * torch.randn(style_count, width))
        self.biases = nn.Parameter(torch.zeros(style_count, len(self.vectors)))
        self.lstm, self.output = nn.LSTM(width, width, batch_first=True), nn.Linear(width, width)
        # As a layer, so that `for_inference` speeds it up.
        self.match = nn.Linear(width, len(self.vectors), bias=False, device="meta")
        self.match.weight = self.vectors
        self.to(choose_device())

    @classmethod
    def load(cls, folder: Path) -> "LanguageModel":
        """Return the model saved in `folder`, ready for inference."""
        styles = read_model(folder, KIND).styles
        words, weights = read_json(folder / "words.json"), load_file(folder / "weights.safetensors")
        model = cls(words, weights["vectors"][: len(words)], len(styles))
        model.load_state_dict(weights | {"match.weight": weights["vectors"]})
        return for_inference(model)

    def save(self, folder: Path) -> None:
        """Write the words and the weights into `folder`, without a manifest."""
        write_json(folder / "words.json", self.words)
        weights = {name: weight.detach().cpu().clone() for name, weight in self.named_parameters()}
        save_file(weights, folder / "weights.safetensors")

    def encode(self, words: Sequence[str]) -> list[int]:
        """Return the words' ids, followed by the edge's."""
        return [*(self._ids.get(word, self._unknown) for word in words), self.edge]

    def forward(self, rows: Sequence[list[int]], styles: Sequence[int]) -> torch.Tensor:
        """Return the log-probabilities (sentence, word or edge) of each row's ids in its style.

        They are 0 beyond the edge.
        """
        device = self.vectors.device
        following = pad(rows, -1, device)
        preceding = pad([[self.edge, *row[:-1]] for row in rows], self.edge, device)
        style = torch.tensor(styles, device=device).unsqueeze(1).expand_as(following)
        vectors = INPUT_SCALE * embedding(preceding, self.vectors) + embedding(style, self.styles)
        is_word = following >= 0
        states = OUTPUT_SCALE * self.output(self.lstm(vectors)[0][is_word])
        logits = self.match(states).float() + embedding(style[is_word], self.biases)
        losses = cross_entropy(logits, following[is_word], reduction="none")
        return losses.new_zeros(following.shape).masked_scatter(is_word, -losses)

    @torch.no_grad()
    def read(self, sentences: Sequence[Sequence[str]]) -> list[torch.Tensor]:
        """Return each sentence's log-probabilities in every style, as (style, word or edge)."""
        rows, styles = list(map(self.encode, sentences)), range(len(self.styles))
        found: dict[int, torch.Tensor] = {}
        for batch in batches_by_length(list(map(len, rows)), _WORDS_PER_BATCH // len(styles)):
            each = self([rows[i] for i in batch for _ in styles], [*styles] * len(batch))
            found.update(zip(batch, each.cpu().split(len(styles)), strict=True))
        return [found[i] for i in range(len(rows))]
