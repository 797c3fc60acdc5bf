"""Rewrites with Style Transformer, by greedy decoding under a blend of the two styles' vectors."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import torch

from tst.attributes.classifier import StyleClassifier
from tst.config import parse
from tst.methods.interface import TRAINED
from tst.methods.seq2seq.decoding import NetworkRewriter
from tst.methods.seq2seq.network import FIRST_WORD, load_weights
from tst.methods.style_transformer.declaration import Interpolation
from tst.methods.style_transformer.network import StyleGenerator
from tst.methods.style_transformer.settings import AdversarialTraining
from tst.text.tokens import Words


class StyleTransformer(NetworkRewriter):
    """A trained Style Transformer, loaded from its folder."""

    def __init__(self, folder: Path, settings: Interpolation) -> None:
        super().__init__(folder)
        self._folder, self._ratio = folder, settings.ratio
        sizes = parse(AdversarialTraining, self._trained_with, "train")
        generator = StyleGenerator(sizes, len(self.vocabulary), len(self.styles))
        self.generator = load_weights(generator, folder / TRAINED)

    def configure(self, settings: Interpolation) -> None:
        self._ratio = settings.ratio

    def rewrite_words(
        self, sentences: Sequence[Words], source: str | None, target: str
    ) -> list[Words]:
        def decode(parts: list[Words]) -> list[list[int]]:
            generator, batch = self.generator, self.batch_of(parts)
            style = generator.styles[self.styles.index(target)].expand(len(parts), -1)
            if self._ratio != 1:
                style = torch.lerp(
                    generator.styles[self._origins(parts, source)], style, self._ratio
                )
            return generator.decode_greedily(generator.read_words(batch, style), batch)

        return self._rewrite_with(decode, sentences)

    def embeddings(self) -> tuple[dict[str, torch.Tensor], dict[str, torch.Tensor]]:
        words = zip(self.vocabulary.words, self.generator.words[FIRST_WORD:], strict=True)
        return dict(words), dict(zip(self.styles, self.generator.styles, strict=True))

    def _origins(self, sentences: list[Words], source: str | None) -> list[int]:
        """A source style that was not given, or not trained on, is guessed."""
        if source in self.styles:
            return [self.styles.index(source)] * len(sentences)
        return self._classifier.log_probabilities(sentences).argmax(-1).tolist()

    @cached_property
    def _classifier(self) -> StyleClassifier:
        return StyleClassifier.load(self._folder / "classifier")
