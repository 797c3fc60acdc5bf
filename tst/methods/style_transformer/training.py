"""Pretraining, then alternating updates. The Delete Transformer picks the checkpoint on dev."""

from collections.abc import Iterator
from itertools import permutations

import torch
from accelerate.utils import set_seed

from tst.attributes.classifier import StyleClassifier
from tst.config import parse
from tst.methods.job import TrainingJob
from tst.methods.seq2seq.batch import Batch
from tst.methods.seq2seq.corpus import Corpus, overlap_bleu
from tst.methods.seq2seq.saving import save_trained
from tst.methods.seq2seq.vocabulary import UNKNOWN
from tst.methods.style_transformer.losses import Adversaries, Lesson
from tst.methods.style_transformer.train_settings import AdversarialTraining
from tst.training.batches import BalancedBatches
from tst.training.loop import fit, make_adamw


def train(job: TrainingJob) -> None:
    settings = parse(AdversarialTraining, job.manifest.settings, job.manifest.kind)
    corpus = Corpus.read(job, settings)
    classifier = StyleClassifier.load(job.inputs["classifier"])
    set_seed(job.seed)
    task = AdversarialTask(corpus, classifier, settings, job.seed)
    progress = fit(task, settings, job.seed, job.checkpoints, job.manifest.kind)
    save_trained(job, task.network.generator, corpus, progress)


class AdversarialTask:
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

    def _lesson(self, number: int) -> Lesson:
        pairs, train = self._batches[number], self._corpus.train
        device = self.network.generator.device
        x = Batch.of([train[style][sentence] for style, sentence in pairs], device)
        s = torch.tensor([style for style, _ in pairs], device=device)
        t = (s + torch.randint_like(s, 1, len(train))) % len(train)
        return Lesson(x.hide_words(self._settings.unknown_share), s, t)
