"""Defines the student: one pretrained encoder-decoder that both rewrites and tells styles apart.

So choosing among its candidates needs no second network.
"""

import string
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from tqdm import tqdm
from transformers import AutoModelForSeq2SeqLM, GenerationConfig

from tst.errors import TstError
from tst.methods.paired.tasks import longest_rewrite
from tst.training.batches import pad
from tst.training.pretrained import for_inference, load_network, load_tokenizer, save_pretrained
from tst.training.schedule import FineTuning

_ROWS_PER_BATCH = 128
_NO_LOSS = -100


class Student:
    """Takes and returns strings. It tells a style by writing a letter: the first, the second..."""

    def __init__(self, network: Any, tokenizer: Any, classes: int) -> None:
        self.network, self.tokenizer = network, tokenizer
        self._end, self._padding = tokenizer.eos_token_id, tokenizer.pad_token_id
        # BART's outputs open with <s>, and T5's with nothing.
        self.opening = [network.config.decoder_start_token_id, *tokenizer("")["input_ids"][:-1]]
        letters = [self.encode_rewrite(letter)[-2] for letter in string.ascii_letters]
        self.answers = list(dict.fromkeys(letters))[:classes]
        if len(self.answers) < classes:
            raise TstError(f"This student can tell at most {len(self.answers) - 1} styles apart.")
        # A script that the tokenizer does not know takes up to four tokens a character.
        self.room = getattr(network.config, "max_position_embeddings", sys.maxsize)
        # The checkpoint's own settings, such as BART's ban on repeats, were made for summaries.
        network.generation_config = GenerationConfig(
            decoder_start_token_id=self.opening[0],
            eos_token_id=self._end,
            pad_token_id=self._padding,
        )

    @classmethod
    def from_pretrained(cls, settings: FineTuning, classes: int) -> "Student":
        """Return a student that starts from `settings.model`, for fine-tuning."""
        network = load_network(AutoModelForSeq2SeqLM, settings.model, settings.dropout)
        network.get_input_embeddings().requires_grad_(not settings.freeze_embeddings)
        if network.config.model_type == "bart":
            # CTranslate2 reads this key, which only the older configurations have.
            network.config.normalize_before = False
        return cls(network, load_tokenizer(settings.model), classes)

    @classmethod
    def load(cls, folder: Path, classes: int) -> "Student":
        """Return the student that `save` put in `folder`, ready for inference."""
        network = for_inference(load_network(AutoModelForSeq2SeqLM, folder / "network"))
        return cls(network, load_tokenizer(folder / "network"), classes)

    def save(self, folder: Path) -> None:
        save_pretrained(folder / "network", self.network, self.tokenizer)

    def encode(self, prompt: str) -> list[int]:
        """A `</s>` in a user's text stays text."""
        return list(self.tokenizer(prompt, split_special_tokens=True)["input_ids"])

    def encode_rewrite(self, text: str) -> list[int]:
        """With a space before it, as in the prompt, so that a copied first word is one token."""
        return self.encode(f" {text}")[len(self.opening) - 1 :]

    def rewriting_loss(self, rows: Sequence[tuple[list[int], list[int]]]) -> Tensor:
        """Return the negative log-likelihood of each prompt's rewrite, summed over the tokens."""
        prompts, rewrites = [row[0] for row in rows], [row[1] for row in rows]
        logits = self._logits(prompts, [rewrite[:-1] for rewrite in rewrites])
        labels = pad(rewrites, _NO_LOSS, self.network.device)
        return cross_entropy(logits.flatten(0, 1), labels.flatten(), reduction="sum")

    def style_logits(self, prompts: list[list[int]]) -> Tensor:
        """Return (prompt, class)."""
        return self._logits(prompts, [[] for _ in prompts])[:, 0, self.answers]

    @torch.no_grad()
    def judge(self, prompts: Sequence[str]) -> list[list[float]]:
        """Return each class's probability for each prompt."""
        rows = [self.encode(prompt)[: self.room] for prompt in prompts]
        found: dict[int, list[float]] = {}
        for batch in _batches(rows, _ROWS_PER_BATCH // 4, self.room):
            chances = self.style_logits([rows[i] for i in batch]).double().softmax(-1)
            found.update(zip(batch, chances.tolist(), strict=True))
        return [found[i] for i in range(len(rows))]

    def write(self, prompts: Sequence[str], beams: int) -> list[list[tuple[str, float]]]:
        """Return up to `beams` finished rewrites for each prompt, with their log-likelihoods.

        A prompt that the network has no room for gets none.
        """
        rows = [self.encode(prompt) for prompt in prompts]
        found: list[list[tuple[str, float]]] = [[] for _ in rows]
        batches = _batches(rows, max(1, _ROWS_PER_BATCH // max(2, beams)), self.room)
        for batch in tqdm(batches, "decoding", unit="batch", delay=10, mininterval=2):
            most = self.room - len(self.opening)
            limits = [min(most, longest_rewrite(len(rows[i]))) for i in batch]
            sequences, scores = self._search([rows[i] for i in batch], beams, max(limits))
            for number, (ids, score) in enumerate(zip(sequences, scores, strict=True)):
                if self._end in ids[: limits[number // beams]]:
                    text = self.tokenizer.decode(ids[: ids.index(self._end)], True)
                    found[batch[number // beams]].append((" ".join(text.split()), score))
        return found

    def _search(
        self, prompts: list[list[int]], beams: int, limit: int
    ) -> tuple[list[list[int]], list[float]]:
        options = {"num_return_sequences": beams, "length_penalty": 0.0}
        output = self.network.generate(
            **self._inputs(prompts, [[] for _ in prompts]),
            max_new_tokens=limit,
            num_beams=beams,
            return_dict_in_generate=True,
            output_scores=True,
            **(options if beams > 1 else {}),
        )
        written = output.sequences[:, len(self.opening) :]  # (row, token)
        if beams > 1:
            return written.tolist(), output.sequences_scores.tolist()
        steps = zip(output.scores, written.T, strict=True)
        losses = [
            cross_entropy(*step, ignore_index=self._padding, reduction="none") for step in steps
        ]
        return written.tolist(), (-torch.stack(losses).sum(0)).tolist()

    def _logits(self, prompts: list[list[int]], written: list[list[int]]) -> Tensor:
        """Return (prompt, 1 + written token, vocabulary)."""
        logits: Tensor = self.network(**self._inputs(prompts, written), use_cache=False).logits
        return logits[:, len(self.opening) - 1 :].float()

    def _inputs(self, prompts: list[list[int]], written: list[list[int]]) -> dict[str, Tensor]:
        device = self.network.device
        return {
            "input_ids": pad(prompts, self._padding, device),
            "attention_mask": pad([[1] * len(row) for row in prompts], 0, device),
            "decoder_input_ids": pad(
                [self.opening + row for row in written], self._padding, device
            ),
        }


def _batches(rows: Sequence[list[int]], size: int, longest: int) -> list[list[int]]:
    fitting = [place for place, row in enumerate(rows) if len(row) <= longest]
    order = sorted(fitting, key=lambda place: len(rows[place]))
    return [order[start : start + size] for start in range(0, len(order), size)]
