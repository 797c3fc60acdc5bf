"""Trains Style Transformer: pretraining, then updates of the discriminator and generator in turn.

As in the paper, x is a sentence of style s, and t is another style. The Delete Transformer picks
the checkpoint on dev.
"""

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

import torch
from accelerate.utils import set_seed
from torch import nn
from torch.nn.functional import embedding, pad

from tst.attributes.classifier import StyleClassifier
from tst.methods.interface import TrainingJob
from tst.methods.seq2seq.layers import Memory
from tst.methods.seq2seq.network import UNKNOWN, Batch
from tst.methods.seq2seq.noise import WordSwapper
from tst.methods.seq2seq.training import Corpus, overlap_bleu, save_trained
from tst.methods.style_transformer.network import (
    Claims,
    Discriminator,
    SoftSentences,
    StyleGenerator,
    sample_softly,
)
from tst.methods.style_transformer.settings import AdversarialTraining
from tst.training.batches import BalancedBatches
from tst.training.loop import fit, make_adamw


class StyledBatch(NamedTuple):
    """Sentences x, with each one's own style s and another style t, both (sentence,)."""

    x: Batch
    s: torch.Tensor
    t: torch.Tensor


def train(job: TrainingJob) -> None:
    """Train both networks on the job's corpus, and save the generator in `job.out`."""
    settings: AdversarialTraining = job.settings
    corpus = Corpus.read(job, settings)
    classifier = StyleClassifier.load(job.inputs["classifier"])
    set_seed(job.seed)
    task = AdversarialTask(corpus, classifier, settings, job.seed)
    progress = fit(task, settings, job.seed, job.checkpoints, job.manifest.kind)
    save_trained(job, task.network.generator, corpus, progress)


class AdversarialTask:
    """Gives the training loop each step's losses in turn, and scores rewrites of dev."""

    def __init__(
        self, corpus: Corpus, classifier: StyleClassifier, settings: AdversarialTraining, seed: int
    ) -> None:
        self.network = Adversaries(settings, len(corpus.vocabulary), corpus.train)
        self._corpus, self._classifier, self._settings = corpus, classifier, settings
        self._batches = BalancedBatches(corpus.lengths, settings.batch_size, seed)

    def optimizers(self) -> dict[str, torch.optim.Optimizer]:
        settings, generator = self._settings, self.network.generator
        trained = {
            "pretraining": (generator, settings.pretraining_rate),
            "generator": (generator, settings.learning_rate),
            "discriminator": (self.network.discriminator, settings.discriminator_rate),
        }
        return {
            name: make_adamw(network, settings.model_copy(update={"learning_rate": rate}))
            for name, (network, rate) in trained.items()
        }

    def losses(self, step: int) -> Iterator[tuple[str, torch.Tensor]]:
        settings, network = self._settings, self.network
        iteration = step - settings.pretraining_steps
        if iteration < 0:
            lesson = self._lesson(step)
            yield "pretraining", network.self_loss(lesson)
            if settings.pretrain_discriminator:
                yield "discriminator", network.pretraining_discriminator_loss(lesson)
            return
        updates = settings.discriminator_updates + settings.generator_updates
        for update in range(updates):
            lesson = self._lesson(settings.pretraining_steps + iteration * updates + update)
            if update < settings.discriminator_updates:
                yield "discriminator", network.discriminator_loss(lesson)
            else:
                yield "generator", network.generator_loss(lesson)

    def validate(self) -> dict[str, float]:
        generator, dev = self.network.generator, self._corpus.dev
        sources: list[list[int]] = []
        outputs: list[list[int]] = []
        targets: list[int] = []
        for turn, (source, target) in enumerate(permutations(range(len(dev)), 2)):
            # A style's sentences are shared out among the other styles.
            sentences = dev[source][turn % (len(dev) - 1) :: len(dev) - 1]
            if sentences:
                batch = Batch.of(sentences, generator.device)
                style = generator.styles[target].expand(len(sentences), -1)
                outputs += generator.decode_greedily(generator.read_words(batch, style), batch)
                sources += sentences
                targets += [target] * len(sentences)
        vocabulary = self._corpus.vocabulary
        spelled = [[vocabulary.word(i) for i in output if i != UNKNOWN] for output in outputs]
        is_right = self._classifier.log_probabilities(spelled).argmax(-1) == torch.tensor(targets)
        return {
            "dev_accuracy": 100 * is_right.double().mean().item(),
            "dev_self_bleu": overlap_bleu(outputs, sources),
            "dev_bigram_bleu": overlap_bleu(outputs, sources, order=2),
        }

    def merit(self, scores: dict[str, float]) -> float:
        """Copying has no accuracy, and a collapsed generator no BLEU.

        Up to bigrams: in a short sentence one changed word breaks every 4-gram, so BLEU-4 would
        prefer a generator that copies a third of its inputs.
        """
        return scores["dev_accuracy"] * scores["dev_bigram_bleu"]

    def _lesson(self, number: int) -> StyledBatch:
        pairs, train = self._batches[number], self._corpus.train
        device = self.network.generator.device
        x = Batch.of([train[style][sentence] for style, sentence in pairs], device)
        s = torch.tensor([style for style, _ in pairs], device=device)
        t = (s + torch.randint_like(s, 1, len(train))) % len(train)
        return StyledBatch(x.hide_words(self._settings.unknown_share), s, t)


class Adversaries(nn.Module):
    """The generator and the discriminator, with the losses that each learns from."""

    def __init__(
        self, settings: AdversarialTraining, words: int, train: list[list[list[int]]]
    ) -> None:
        super().__init__()
        styles = len(train)
        self.swap = WordSwapper(train, words, settings.max_words + 1)
        self.settings = settings
        self.generator = StyleGenerator(settings, words, styles)
        self.discriminator = Discriminator(settings, words, styles)

    def self_loss(self, lesson: StyledBatch) -> torch.Tensor:
        """Return the loss of rebuilding x from f(x with noise, s)."""
        x, s, t = lesson
        noised = self.swap(x, s, t, self.settings.word_swap).drop_words(self.settings.word_drop)
        return self.generator.reconstruction_loss(self._read(noised, s), x)

    def cycle_and_style_losses(self, lesson: StyledBatch) -> tuple[torch.Tensor, torch.Tensor]:
        """Return the losses of rebuilding x from f(f(x, t), s), and of passing f(x, t) as t."""
        x, s, t = lesson
        transferred = self._generate(x, t)
        vectors = transferred.unpack(transferred.own_vectors)
        memory = self.generator.read(vectors, transferred.mask, embedding(s, self.generator.styles))
        self.discriminator.requires_grad_(False)
        style = self.discriminator(transferred, _claim(t, True)) / len(t)
        self.discriminator.requires_grad_(True)
        return self.generator.reconstruction_loss(memory, x), style

    def generator_loss(self, lesson: StyledBatch) -> torch.Tensor:
        """Return the weighted sum of the self, cycle and style losses."""
        cycle, style = self.cycle_and_style_losses(lesson)
        return (
            self.settings.self_weight * self.self_loss(lesson)
            + self.settings.cycle_weight * cycle
            + self.settings.style_weight * style
        )

    def real_text_loss(self, lesson: StyledBatch) -> torch.Tensor:
        """Return the discriminator's loss on real text: x is of style s.

        The conditional discriminator also learns that x is not of t.
        """
        x, s, t = lesson
        claims = _claim(s, True)
        if self.settings.discriminator == "conditional":
            x, claims = _twice(x), _true_then_false(s, t)
        loss: torch.Tensor = self.discriminator(x, claims)
        return loss / len(s)

    def pretraining_discriminator_loss(self, lesson: StyledBatch) -> torch.Tensor:
        """Return the discriminator's loss on real text, and on fakes that need no generator.

        These are sentences with the right style's words in the wrong places.
        """
        x, s, _ = lesson
        swapped = self.swap(x, s, s, self.settings.word_swap)
        is_intact = (pad(swapped.ids, (0, x.ids.shape[1] - swapped.ids.shape[1])) == x.ids).all(1)
        loss: torch.Tensor = self.discriminator(swapped, Claims(s, is_intact)) / len(s)
        return self.real_text_loss(lesson) + loss

    def discriminator_loss(self, lesson: StyledBatch) -> torch.Tensor:
        """Return the discriminator's loss: x and f(x, s) are of style s, and f(x, t) is fake."""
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
