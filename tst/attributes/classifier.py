"""Defines the Delete Transformer, a classifier whose attention shows the words that carry style.

From Sudhakar et al. (2019).
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import torch
from transformers import AutoModelForSequenceClassification

from tst.errors import TstError
from tst.storage.model_folder import read_model
from tst.text.tokens import Words
from tst.training.batches import batches_by_length
from tst.training.devices import choose_device
from tst.training.pretrained import for_inference, load_network, load_tokenizer, save_pretrained
from tst.training.schedule import FineTuning

KIND = "delete-transformer"
_TOKENS_PER_BATCH = 2048


class Pieces(NamedTuple):
    """A sentence as the classifier's word pieces."""

    ids: list[int]
    # The word that each piece belongs to; None for [CLS] and [SEP].
    word_indices: list[int | None]


class StyleClassifier:
    """A BERT-family encoder that tells a corpus's styles apart, with its tokeniser."""

    def __init__(self, network: Any, tokenizer: Any, styles: list[str], max_tokens: int) -> None:
        self.network = network.to(choose_device()).eval()
        self.tokenizer = tokenizer
        self.styles = styles
        self.max_tokens = max_tokens

    @classmethod
    def from_pretrained(cls, settings: FineTuning, styles: list[str]) -> "StyleClassifier":
        """Return a classifier of `styles` that starts from `settings.model`, for fine-tuning."""
        # RoBERTa's would otherwise join the words that it is given one by one.
        tokenizer = load_tokenizer(settings.model, add_prefix_space=True)
        if tokenizer.cls_token_id is None:
            raise TstError(f"{settings.model} has no [CLS] token. Name a BERT-family encoder.")
        network = _load_network(settings.model, dropout=settings.dropout, num_labels=len(styles))
        network.get_input_embeddings().requires_grad_(not settings.freeze_embeddings)
        max_tokens = min(settings.max_tokens, tokenizer.model_max_length)
        if max_tokens < settings.max_tokens:
            print(f"max_tokens is {max_tokens:,}, since {settings.model} can read no more.")
        return cls(network, tokenizer, styles, max_tokens)

    @classmethod
    def load(cls, folder: Path) -> "StyleClassifier":
        """Return the classifier saved in `folder`, ready for inference."""
        manifest = read_model(folder, KIND)
        network, tokenizer = _load_network(folder / "network"), load_tokenizer(folder / "network")
        return cls(
            for_inference(network), tokenizer, manifest.styles, manifest.details["max_tokens"]
        )

    def save_network(self, folder: Path) -> None:
        """Write the network and its tokeniser into `folder`, without a manifest."""
        save_pretrained(folder / "network", self.network, self.tokenizer)

    def encode(self, sentences: Sequence[Words]) -> list[Pieces]:
        """Return each sentence's first `max_tokens` pieces, which are all that is read."""
        pieces = []
        for start in range(0, len(sentences), 4096):
            batch = self.tokenizer(
                [words or [""] for words in sentences[start : start + 4096]],
                is_split_into_words=True,
                truncation=True,
                max_length=self.max_tokens,
            )
            pieces += [Pieces(ids, batch.word_ids(i)) for i, ids in enumerate(batch["input_ids"])]
        return pieces

    def log_probabilities(self, sentences: Sequence[Words]) -> torch.Tensor:
        """Return each style's log-probability for each sentence, as (sentence, style)."""
        return self.classify_ids([pieces.ids for pieces in self.encode(sentences)])

    def balanced_accuracy(self, by_style: dict[str, list[Words]]) -> float:
        """Return the per cent of sentences that it gets right, each style weighing alike."""
        return 100 * fmean(
            (self.log_probabilities(by_style[style]).argmax(-1) == number).double().mean().item()
            for number, style in enumerate(self.styles)
        )

    def classify_ids(self, rows: Sequence[Sequence[int]]) -> torch.Tensor:
        """Return log-probabilities (row, style) for sentences given as piece ids."""
        # Double precision keeps apart probabilities that are all close to one.
        result = torch.empty(len(rows), len(self.styles), dtype=torch.float64)
        for batch, output in self._run(rows, output_attentions=False):
            result[batch] = output.logits.cpu().double().log_softmax(-1)
        return result

    def attend(
        self, rows: Sequence[Sequence[int]]
    ) -> Iterator[tuple[int, torch.Tensor, torch.Tensor]]:
        """Yield a row's index, its probabilities, and what [CLS] attends to (equation 2)."""
        for batch, output in self._run(rows, output_attentions=True):
            # (row, layer, head, piece)
            attention = torch.stack([layer[:, :, 0] for layer in output.attentions], dim=1).cpu()
            yield from zip(batch, output.logits.softmax(-1).cpu(), attention, strict=True)

    def _run(
        self, rows: Sequence[Sequence[int]], output_attentions: bool
    ) -> Iterator[tuple[list[int], Any]]:
        for batch in batches_by_length([len(row) for row in rows], _TOKENS_PER_BATCH):
            ids = torch.tensor([rows[i] for i in batch], device=self.network.device)
            with torch.no_grad():
                output = self.network(input_ids=ids, output_attentions=output_attentions)
            yield batch, output


def _load_network(model: str | Path, **options: Any) -> Any:
    # The fused attention kernels do not return their weights.
    options["attn_implementation"] = "eager"
    return load_network(AutoModelForSequenceClassification, model, **options)
