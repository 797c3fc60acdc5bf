"""Rewrites with a trained editor, whose search has a language model to proofread it."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import torch
from torch import nn
from tqdm import tqdm

from tst.attributes.classifier import StyleClassifier
from tst.attributes.language_model import INPUT_SCALE, OUTPUT_SCALE, LanguageModel
from tst.config import Settings
from tst.methods.editor.declaration import Proofreading, SpanEditing
from tst.methods.editor.network import Infiller, Tagger
from tst.methods.editor.search import Meanings, Searcher
from tst.methods.editor.spans import WordCounts
from tst.methods.interface import TRAINED
from tst.methods.words import WordRewriter, rewrite_in_parts
from tst.storage.files import read_json
from tst.storage.model_folder import read_model
from tst.text.tokens import Words
from tst.training.batches import pad
from tst.training.pretrained import for_inference

_SENTENCES_PER_BATCH = 1000
_SENTENCES_PER_READING = 512
# In nats: how much likelier a word may be in another style without clashing.
_TOLERANCE = 1.0

Weights = TypeVar("Weights", bound=Settings)


class Editor(WordRewriter):
    """A trained editor, loaded from its folder."""

    def __init__(self, folder: Path, settings: SpanEditing) -> None:
        self._manifest = read_model(folder / TRAINED)
        self._styles = self._manifest.styles
        self.classifier = StyleClassifier.load(folder / "classifier")
        self._tagger = Tagger.load(folder / TRAINED / "tagger", self.classifier)
        self._infiller = Infiller.load(folder / TRAINED / "infiller", self.classifier.styles)
        self._language = PrefixReader(LanguageModel.load(folder / "language-model"))
        counts = WordCounts(read_json(folder / TRAINED / "counts.json"))
        self._meanings = Meanings(self.classifier, counts, self._infiller.words)
        if settings.eight_bit:
            warnings.warn("eight_bit has no effect: the editor runs in float32.", stacklevel=1)
        self.configure(settings)

    def configure(self, settings: SpanEditing) -> None:
        # Boldness weighs style against content and fluency.
        bold = settings.boldness
        self._efforts = settings.efforts
        self._searcher = Searcher(
            self._infiller,
            self._tagger,
            self._meanings,
            _scaled(settings.ranking, bold, "style_weight", "leftover_weight", "lean_weight"),
            self._manifest.settings["longest_fill"],
            Proofreader(self._language, _scaled(settings.proofreading, bold, "clash_weight")),
        )

    def rewrite_words(
        self, sentences: Sequence[Words], source: str | None, target: str
    ) -> list[Words]:
        def rewrite(parts: Sequence[Words]) -> list[Words]:
            starts, style = range(0, len(parts), _SENTENCES_PER_BATCH), self._styles.index(target)
            batches = [parts[start : start + _SENTENCES_PER_BATCH] for start in starts]
            return [
                draft.words if draft else []
                for batch in tqdm(
                    batches, "editing", unit="batch", delay=5, disable=len(starts) < 2
                )
                for draft in self._searcher.search(batch, style, self._efforts)
            ]

        return rewrite_in_parts(sentences, self._fits, rewrite)

    def _fits(self, words: Words) -> bool:
        return (
            bool(words) and len(self.classifier.encode([words])[0].ids) < self.classifier.max_tokens
        )


def _scaled(weights: Weights, factor: float, *names: str) -> Weights:
    return weights.model_copy(update={name: factor * getattr(weights, name) for name in names})


class PrefixReader(nn.Module):
    """Runs the language model only once over the words that sentences begin with in common."""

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
        """Return each sentence's log-probabilities (style, word or edge).

        They are those that `LanguageModel.read` gives.
        """
        rows = list(map(self.model.encode, sentences))
        order = sorted(range(len(rows)), key=rows.__getitem__)
        found: dict[int, torch.Tensor] = {}
        for start in range(0, len(order), _SENTENCES_PER_READING):
            batch = order[start : start + _SENTENCES_PER_READING]
            read = self._read(pad([rows[i] for i in batch], -1, self._word_gates.device)).cpu()
            found.update((i, one[:, : len(rows[i])]) for i, one in zip(batch, read, strict=True))
        return [found[i] for i in range(len(rows))]

    def _read(self, ids: torch.Tensor) -> torch.Tensor:
        """Turn ids (sentence, position) into log-probabilities (sentence, style, position)."""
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


@dataclass(frozen=True)
class Proofreader:
    """Scores how whole sentences read to the language model, kept words included."""

    model: PrefixReader
    weights: Proofreading

    def baselines(self, sources: Sequence[Sequence[str]]) -> list[float]:
        """Return each source's fluency in whichever style suits it best."""
        return [self._fluency(read).max().item() for read in self.model.read(sources)]

    def merits(self, rewrites: Sequence[Sequence[str]], target: int) -> list[float]:
        """Return each rewrite's fluency in the style `target`, less its words' clashes with it.

        Clashes add up word by word, so a second clause in the wrong style cannot hide.
        """
        merits = []
        for read in self.model.read(rewrites):
            clashes = (read.amax(0) - read[target] - _TOLERANCE).clamp(min=0).sum()
            merits.append(float(self._fluency(read)[target] - self.weights.clash_weight * clashes))
        return merits

    def _fluency(self, read: torch.Tensor) -> torch.Tensor:
        """Sum log-probabilities (style, word or edge) into a weighted score for each style."""
        return self.weights.fluency_weight * (read + self.weights.word_allowance).sum(1)
