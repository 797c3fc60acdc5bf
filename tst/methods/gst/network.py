"""Defines the generator of B-GST and G-GST, a pretrained causal language model, and its prompts.

From Sudhakar et al. (2019), "Transforming Delete, Retrieve, Generate Approach for Controlled Text
Style Transfer".
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import nn
from transformers import AutoModelForCausalLM

from tst.text.tokens import Words
from tst.training.devices import choose_device
from tst.training.pretrained import for_inference, load_network, load_tokenizer, save_pretrained

_MARKERS = ("attributes", "content", "start", "end")


class PieceVocabulary:
    """Turns words into the language model's pieces, and builds prompts from them.

    Markers and style tokens are numbered after the pieces, so that no text can spell one.
    """

    def __init__(self, tokenizer: Any, piece_count: int, styles: list[str]) -> None:
        self.tokenizer = tokenizer
        self.piece_count = piece_count
        self.added_count = len(_MARKERS) + len(styles)
        self.attributes, self.content, self.start, self.end = (
            piece_count + i for i in range(len(_MARKERS))
        )
        self._style_ids = {s: piece_count + len(_MARKERS) + i for i, s in enumerate(styles)}
        self._pieces_of: dict[str, list[int]] = {}

    def encode(self, words: Iterable[str]) -> list[int]:
        """Return the ids of the words' pieces.

        Each word is encoded alone, so it has the same pieces in the prompt and the output.
        """
        ids = []
        for word in words:
            if word not in self._pieces_of:
                self._pieces_of[word] = self.tokenizer.encode(f" {word}", add_special_tokens=False)
            ids += self._pieces_of[word]
        return ids

    def blind_prompt(self, style: str, content: Words) -> list[int]:
        """Return the ids of B-GST's prompt: `<style> <content> ... <start>`."""
        return [self._style_ids[style], self.content, *self.encode(content), self.start]

    def guided_prompt(self, attributes: Words, content: Words) -> list[int]:
        """Return the ids of G-GST's prompt: `<attributes> ... <content> ... <start>`."""
        attribute_ids, content_ids = self.encode(attributes), self.encode(content)
        return [self.attributes, *attribute_ids, self.content, *content_ids, self.start]


class PieceGenerator(nn.Module):
    """A language model with added markers, which scores only the pieces that it is asked about.

    Training asks about the corpus's pieces, a small part of the vocabulary. The whole embedding
    table is kept, so decoding can also ask about a sentence's own pieces and copy any word.
    """

    def __init__(self, language_model: Any, tokenizer: Any, styles: list[str]) -> None:
        super().__init__()
        self.language_model = language_model
        inputs = language_model.get_input_embeddings().weight.detach()  # (piece, width)
        outputs = language_model.get_output_embeddings().weight.detach()
        self.vocabulary = PieceVocabulary(tokenizer, len(inputs), styles)
        # Drawn like pretrained embeddings, so that the styles differ from the first step.
        noise = torch.randn(self.vocabulary.added_count, inputs.shape[1])
        self.added_inputs = nn.Parameter(inputs.mean(0) + inputs.std(0) * noise)
        self.end_output = nn.Parameter(outputs.mean(0, keepdim=True))
        self.to(choose_device())

    @classmethod
    def from_pretrained(
        cls, model: str | Path, styles: list[str], dropout: float | None = None
    ) -> "PieceGenerator":
        """Return a generator that starts from `model`, with new vectors for markers and styles."""
        language_model = load_network(AutoModelForCausalLM, model, dropout)
        return cls(language_model, load_tokenizer(model), styles)

    @classmethod
    def load(cls, folder: Path, styles: list[str]) -> "PieceGenerator":
        """Return the generator saved in `folder`, ready for decoding."""
        generator = cls.from_pretrained(folder / "network", styles)
        added = load_file(folder / "added.safetensors")
        with torch.no_grad():
            generator.added_inputs.copy_(added["inputs"])
            generator.end_output.copy_(added["end_output"])
        for_inference(generator.language_model.base_model)
        return generator.eval()

    def save(self, folder: Path) -> None:
        """Write the language model, its tokeniser and the added vectors into `folder`."""
        save_pretrained(folder / "network", self.language_model, self.vocabulary.tokenizer)
        added = {"inputs": self.added_inputs, "end_output": self.end_output}
        save_file({n: w.detach().cpu() for n, w in added.items()}, folder / "added.safetensors")

    @property
    def device(self) -> torch.device:
        return self.added_inputs.device

    @property
    def max_positions(self) -> int:
        return int(self.language_model.config.max_position_embeddings)

    def freeze_embeddings(self) -> None:
        self.language_model.get_input_embeddings().requires_grad_(False)
        self.language_model.get_output_embeddings().requires_grad_(False)

    def forward(
        self, ids: torch.Tensor, cache: Any = None, use_cache: bool = False
    ) -> tuple[torch.Tensor, Any]:
        """Return the states (row, position, width) of `ids`, and the model's cache, if any."""
        first_added = self.vocabulary.piece_count
        pieces = self.language_model.get_input_embeddings()(ids.clamp(max=first_added - 1))
        added = nn.functional.embedding((ids - first_added).clamp(min=0), self.added_inputs)
        embedded = torch.where((ids >= first_added).unsqueeze(-1), added, pieces)
        output = self.language_model.base_model(
            inputs_embeds=embedded, cache=cache, use_cache=use_cache
        )
        return output.last_hidden_state, output.get("cache")

    def output_layer(self, pieces: torch.Tensor) -> torch.Tensor:
        """Return output weights (pieces + 1, width): each of `pieces`, then the end marker."""
        return torch.cat(
            [self.language_model.get_output_embeddings().weight[pieces], self.end_output]
        )
