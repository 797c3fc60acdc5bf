"""Style Transformer's objectives, for sentences x of style s and another style t."""

from typing import NamedTuple

import torch
from torch import nn
from torch.nn.functional import embedding, pad

from tst.methods.seq2seq.batch import Batch
from tst.methods.seq2seq.layers import Memory
from tst.methods.style_transformer.discriminator import Claims, Discriminator
from tst.methods.style_transformer.generator import Generator
from tst.methods.style_transformer.noise import WordSwapper
from tst.methods.style_transformer.soft_sampling import SoftSentences, sample_softly
from tst.methods.style_transformer.train_settings import AdversarialTraining


class Lesson(NamedTuple):
    x: Batch
    s: torch.Tensor
    t: torch.Tensor


class Adversaries(nn.Module):
    def __init__(
        self, settings: AdversarialTraining, words: int, train: list[list[list[int]]]
    ) -> None:
        super().__init__()
        styles = len(train)
        self.swap = WordSwapper(train, words, settings.max_words + 1)
        self.settings = settings
        self.generator = Generator(settings, words, styles)
        self.discriminator = Discriminator(settings, words, styles)

    def self_loss(self, lesson: Lesson) -> torch.Tensor:
        x, s, t = lesson
        noised = self.swap(x, s, t, self.settings.word_swap).drop_words(self.settings.word_drop)
        return self.generator.reconstruction_loss(self._read(noised, s), x)

    def cycle_and_style_losses(self, lesson: Lesson) -> tuple[torch.Tensor, torch.Tensor]:
        x, s, t = lesson
        transferred = self._generate(x, t)
        vectors = transferred.unpack(transferred.own_vectors)
        memory = self.generator.read(vectors, transferred.mask, embedding(s, self.generator.styles))
        self.discriminator.requires_grad_(False)
        style = self.discriminator(transferred, _claim(t, True)) / len(t)
        self.discriminator.requires_grad_(True)
        return self.generator.reconstruction_loss(memory, x), style

    def generator_loss(self, lesson: Lesson) -> torch.Tensor:
        cycle, style = self.cycle_and_style_losses(lesson)
        return (
            self.settings.self_weight * self.self_loss(lesson)
            + self.settings.cycle_weight * cycle
            + self.settings.style_weight * style
        )

    def real_text_loss(self, lesson: Lesson) -> torch.Tensor:
        """x is of style s. The conditional discriminator also learns that it is not of t."""
        x, s, t = lesson
        claims = _claim(s, True)
        if self.settings.discriminator == "conditional":
            x, claims = _twice(x), _true_then_false(s, t)
        loss: torch.Tensor = self.discriminator(x, claims)
        return loss / len(s)

    def pretraining_discriminator_loss(self, lesson: Lesson) -> torch.Tensor:
        """Sentences with the right style's words in the wrong places stand in for fakes."""
        x, s, _ = lesson
        swapped = self.swap(x, s, s, self.settings.word_swap)
        is_intact = (pad(swapped.ids, (0, x.ids.shape[1] - swapped.ids.shape[1])) == x.ids).all(1)
        loss: torch.Tensor = self.discriminator(swapped, Claims(s, is_intact)) / len(s)
        return self.real_text_loss(lesson) + loss

    def discriminator_loss(self, lesson: Lesson) -> torch.Tensor:
        """Also, f(x, s) is of style s, and f(x, t) is fake."""
        claims = _true_then_false(lesson.s, lesson.t)
        with torch.no_grad():
            generated = self._generate(_twice(lesson.x), claims.styles)
        loss: torch.Tensor = self.discriminator(generated, claims) / len(lesson.s)
        return self.real_text_loss(lesson) + loss

    def _read(self, x: Batch, styles: torch.Tensor) -> Memory:
        return self.generator.read_words(x, embedding(styles, self.generator.styles))

    def _generate(self, x: Batch, styles: torch.Tensor) -> SoftSentences:
        return sample_softly(self.generator, self._read(x, styles), self.settings.temperature)


def _claim(styles: torch.Tensor, is_true: bool) -> Claims:
    return Claims(styles, torch.full_like(styles, is_true, dtype=torch.bool))


def _true_then_false(s: torch.Tensor, t: torch.Tensor) -> Claims:
    return Claims(*map(torch.cat, zip(_claim(s, True), _claim(t, False), strict=True)))


def _twice(x: Batch) -> Batch:
    return Batch(x.ids.repeat(2, 1), x.mask.repeat(2, 1))
