"""Style by a Transformer classifier that no method sees."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.special import logsumexp
from transformers import AutoModelForSequenceClassification

from tst.attributes.classifier import StyleClassifier
from tst.evaluation.forms import natural_form
from tst.evaluation.judge_model import JudgeModel
from tst.evaluation.rewrites import Statistics
from tst.storage.cache import Numbers
from tst.training.inference import for_inference
from tst.training.pretrained import load_network, load_tokenizer


class StyleJudge(JudgeModel):
    def __init__(self, model: str | Path, styles: list[str]) -> None:
        """`styles` names the model's classes, in order."""
        super().__init__(model)
        self._styles = styles

    def successes(self, texts: Sequence[str], targets: Sequence[str]) -> list[bool]:
        """Whether each text has its target style. An empty one fails."""
        likeliest = self._log_probabilities(texts).argmax(1)
        return [
            bool(text.strip()) and self._styles[number] == target
            for text, number, target in zip(texts, likeliest, targets, strict=True)
        ]

    def log_odds(self, texts: Sequence[str], targets: Sequence[str]) -> Statistics:
        """(sentence,): the target style against the rest."""
        scores = self._log_probabilities(texts)
        is_target = np.array(targets)[:, None] == np.array(self._styles)
        odds: Statistics = scores[is_target] - logsumexp(np.where(is_target, -np.inf, scores), 1)
        return odds

    def _log_probabilities(self, texts: Sequence[str]) -> Statistics:
        return self.verdicts([natural_form(text) for text in texts], self._classify)

    @cached_property
    def _classifier(self) -> StyleClassifier:
        network = for_inference(load_network(AutoModelForSequenceClassification, self.model))
        tokenizer = load_tokenizer(self.model)
        limit = min(tokenizer.model_max_length, network.config.max_position_embeddings)
        return StyleClassifier(network, tokenizer, self._styles, limit)

    def _classify(self, forms: list[str]) -> list[Numbers]:
        return self._classifier.log_probabilities([form.split() for form in forms]).tolist()
