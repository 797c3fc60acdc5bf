"""Content: the cosine between a source's and an output's sentence embeddings."""

import json
from collections.abc import Sequence
from functools import cached_property

from tst.attributes.retrieval.sentence_encoder import SentenceEncoder
from tst.evaluation.forms import natural_form
from tst.evaluation.judge_model import JudgeModel
from tst.evaluation.rewrites import Statistics
from tst.storage.cache import Numbers


class SimilarityJudge(JudgeModel):
    def cosines(self, sources: Sequence[str], outputs: Sequence[str]) -> Statistics:
        """(sentence,), from 0 to 1. An empty output has 0."""
        pairs = zip(map(natural_form, sources), map(natural_form, outputs), strict=True)
        return self.verdicts([json.dumps(pair) for pair in pairs], self._compare)[:, 0].clip(0, 1)

    @cached_property
    def _encoder(self) -> SentenceEncoder:
        return SentenceEncoder(self.model)

    @cached_property
    def _source_vectors(self) -> dict[str, Statistics]:
        """Every system has the same sources."""
        return {}

    def _compare(self, keys: list[str]) -> list[Numbers]:
        pairs, known = [json.loads(key) for key in keys], self._source_vectors
        new = list(dict.fromkeys(text for pair in pairs for text in pair if text not in known))
        encoded = self._encoder.encode([[text] for text in new]) if new else []
        vectors = known | dict(zip(new, encoded, strict=True))
        known.update((source, vectors[source]) for source, _ in pairs)
        return [[float(vectors[a] @ vectors[b]) if b else 0.0] for a, b in pairs]
