"""Judges style and content with Transformers. Each verdict is computed once, and cached."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download
from scipy.special import logsumexp
from transformers import AutoModelForSequenceClassification

from tst.attributes.classifier import StyleClassifier
from tst.attributes.encoders import SentenceEncoder
from tst.errors import TstError
from tst.evaluation.forms import natural_form
from tst.evaluation.passages import paired_passages, passages
from tst.evaluation.rewrites import Statistics
from tst.storage.cache import Numbers, remembered
from tst.storage.digests import digest_code, digest_folder
from tst.training.pretrained import REVISIONS, for_inference, load_network, load_tokenizer


class JudgeModel:
    """The base of the neural judges, which identifies the model and caches its verdicts."""

    def __init__(self, model: str | Path) -> None:
        """`model` is a name on the Hugging Face hub, or a folder."""
        self.model = str(model)

    @cached_property
    def signature(self) -> str:
        """The model's name and commit, or the hash of its folder."""
        if Path(self.model).is_dir():
            return f"folder@{digest_folder(Path(self.model))[:12]}"
        if self.model in REVISIONS:
            return f"{self.model}@{REVISIONS[self.model][:12]}"
        try:
            config = Path(hf_hub_download(self.model, "config.json"))
        except (OSError, ValueError) as error:
            raise TstError(
                f"Cannot get the judge {self.model} ({type(error).__name__}). Check the name and "
                "the connection, or ask for other metrics."
            ) from error
        # The hub's cache keeps a file in a folder named after its commit.
        return f"{self.model}@{config.parent.name[:12]}"

    def verdicts(
        self,
        keys: Sequence[str],
        compute: Callable[[list[str]], Sequence[Numbers]],
        variant: object = None,
    ) -> Statistics:
        """Return a row of numbers for each key, calling `compute` on those not in the cache.

        `variant` is whatever else `compute` depends on.
        """
        owner = [self.signature, digest_code(type(self).__module__), version("transformers")]
        return np.array(remembered([*owner, variant], keys, compute), dtype=float)


class StyleJudge(JudgeModel):
    """Judges style by a fine-tuned classifier."""

    def __init__(self, model: str | Path, styles: list[str]) -> None:
        """`styles` names the model's classes, in order."""
        super().__init__(model)
        self._styles = styles

    def successes(self, texts: Sequence[str], targets: Sequence[str]) -> list[bool]:
        """Tell whether each text has its target style. An empty one fails."""
        likeliest = self._log_probabilities(texts).argmax(1)
        return [
            bool(text.strip()) and self._styles[number] == target
            for text, number, target in zip(texts, likeliest, targets, strict=True)
        ]

    def log_odds(self, texts: Sequence[str], targets: Sequence[str]) -> Statistics:
        """Return each text's log odds of its target style against the rest, as (sentence,)."""
        scores = self._log_probabilities(texts)
        is_target = np.array(targets)[:, None] == np.array(self._styles)
        odds: Statistics = scores[is_target] - logsumexp(np.where(is_target, -np.inf, scores), 1)
        return odds

    def _log_probabilities(self, texts: Sequence[str]) -> Statistics:
        """A long text gets the mean of its passages', by length."""
        parts = [passages(natural_form(text)) for text in texts]
        scores = self.verdicts([part for own in parts for part in own], self._classify)
        return mean_by_length(scores, [list(map(len, own)) for own in parts])

    @cached_property
    def _classifier(self) -> StyleClassifier:
        network = for_inference(load_network(AutoModelForSequenceClassification, self.model))
        tokenizer = load_tokenizer(self.model)
        limit = min(tokenizer.model_max_length, network.config.max_position_embeddings)
        return StyleClassifier(network, tokenizer, self._styles, limit)

    def _classify(self, forms: list[str]) -> list[Numbers]:
        return self._classifier.log_probabilities([form.split() for form in forms]).tolist()


class SimilarityJudge(JudgeModel):
    """Judges content by how near an output's sentence embedding is to its source's."""

    def cosines(self, sources: Sequence[str], outputs: Sequence[str]) -> Statistics:
        """Return each pair's cosine, from 0 to 1, as (sentence,). An empty output has 0.

        Long texts get the mean of their passages' cosines, by length.
        """
        forms = map(natural_form, sources), map(natural_form, outputs)
        parts = list(map(paired_passages, *forms))
        keys = [json.dumps(pair) for own in parts for pair in own]
        cosines = self.verdicts(keys, self._compare).clip(0, 1)
        return mean_by_length(cosines, [[max(map(len, x)) for x in own] for own in parts])[:, 0]

    @cached_property
    def _encoder(self) -> SentenceEncoder:
        return SentenceEncoder(self.model)

    @cached_property
    def _source_vectors(self) -> dict[str, Statistics]:
        """Kept between calls, since every system has the same sources."""
        return {}

    def _compare(self, keys: list[str]) -> list[Numbers]:
        pairs, known = [json.loads(key) for key in keys], self._source_vectors
        new = list(dict.fromkeys(text for pair in pairs for text in pair if text not in known))
        encoded: Any = self._encoder.encode([[text] for text in new]) if new else []
        vectors = known | dict(zip(new, encoded, strict=True))
        known.update((source, vectors[source]) for source, _ in pairs)
        return [[float(vectors[a] @ vectors[b]) if a and b else 0.0] for a, b in pairs]


def mean_by_length(rows: Statistics, lengths: Sequence[Sequence[int]]) -> Statistics:
    """Return one row for each text, given one for each passage and the lengths by text."""
    weights = np.array([max(length, 1) for own in lengths for length in own])[:, None]
    starts = np.cumsum([0, *map(len, lengths)])[:-1]
    means: Statistics = np.add.reduceat(rows * weights, starts) / np.add.reduceat(weights, starts)
    return means
