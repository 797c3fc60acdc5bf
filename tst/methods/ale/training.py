"""Trains ALE: the autoencoder to rebuild sentences, and the classifier on its detached latents."""

from collections.abc import Iterator
from typing import Any

import torch
from accelerate.utils import set_seed
from torch.nn.functional import cross_entropy

from tst.methods.ale.network import LatentModel
from tst.methods.ale.settings import AutoencoderTraining
from tst.methods.interface import TrainingJob
from tst.methods.seq2seq.network import Batch
from tst.methods.seq2seq.noise import WordSwapper
from tst.methods.seq2seq.training import Corpus, overlap_bleu, save_trained
from tst.training.batches import BalancedBatches
from tst.training.devices import choose_device
from tst.training.loop import fit, make_adamw

_SENTENCES_PER_PASS = 32


def train(job: TrainingJob) -> None:
    """Train both networks on the job's corpus, and save them in `job.out`."""
    settings: AutoencoderTraining = job.settings
    corpus = Corpus.read(job, settings)
    set_seed(job.seed)
    task = AutoencodingTask(corpus, settings, job.seed)
    progress = fit(task, settings, job.seed, job.checkpoints, job.manifest.kind)
    save_trained(job, task.network, corpus, progress)


class AutoencodingTask:
    """Gives the training loop the reconstruction loss and the latent classifier's loss."""

    def __init__(self, corpus: Corpus, settings: AutoencoderTraining, seed: int) -> None:
        self.network = LatentModel(settings, len(corpus.vocabulary), len(corpus.train))
        self._corpus, self._settings = corpus, settings
        # The latent must carry the length, which batches of a single length teach badly.
        any_length = [[0] * len(group) for group in corpus.train]
        self._batches = BalancedBatches(any_length, settings.batch_size, seed)
        # PyTorch gives the true word a share of the smoothing too.
        words = len(corpus.vocabulary)
        self._smoothing = settings.label_smoothing * words / (words - 1)
        self._swap = WordSwapper(corpus.train, words, settings.max_words + 1).to(choose_device())

    def optimizers(self) -> dict[str, torch.optim.Optimizer]:
        autoencoder = make_adamw(self.network.autoencoder, self._settings)
        for group in autoencoder.param_groups:
            group.update(betas=(0.9, 0.98), eps=1e-9)
        classifier = make_adamw(self.network.classifier, self._settings)
        classifier.register_step_pre_hook(self._hold_classifier_rate)
        return {"autoencoder": autoencoder, "classifier": classifier}

    def _hold_classifier_rate(self, optimizer: torch.optim.Optimizer, *_: Any) -> None:
        """The schedule is the autoencoder's alone."""
        for group in optimizer.param_groups:
            group["lr"] = self._settings.classifier_rate

    def losses(self, step: int) -> Iterator[tuple[str, torch.Tensor]]:
        autoencoder, train = self.network.autoencoder, self._corpus.train
        pairs = sorted(self._batches[step], key=lambda pair: len(train[pair[0]][pair[1]]))
        sentences = [train[style][number] for style, number in pairs]
        styles = torch.tensor([style for style, _ in pairs], device=autoencoder.device)
        latents, totals = [], []
        # Passes of similar length spare a CPU the padding. A GPU is faster with one pass.
        size = _SENTENCES_PER_PASS if autoencoder.device.type == "cpu" else len(sentences)
        for start in range(0, len(sentences), size):
            batch = Batch.of(sentences[start : start + size], autoencoder.device)
            batch = batch.hide_words(self._settings.unknown_share)
            latents.append(self._noisy_latents(batch, styles[start : start + size]))
            totals.append(self._total_loss(latents[-1], batch, self._smoothing))
        yield "autoencoder", torch.stack(totals).sum() / sum(len(one) + 1 for one in sentences)
        logits = self.network.classifier(torch.cat(latents).detach())
        yield "classifier", cross_entropy(logits, styles)

    def validate(self) -> dict[str, float]:
        autoencoder, dev = self.network.autoencoder, self._corpus.dev
        total, recognised = 0.0, 0
        outputs: list[list[int]] = []
        for style, group in enumerate(dev):
            batch = Batch.of(group, autoencoder.device)
            latents = autoencoder.encode(batch)
            total += self._total_loss(latents, batch, smoothing=0.0).item()
            recognised += int((self.network.classifier(latents).argmax(-1) == style).sum())
            outputs += autoencoder.decode_greedily(autoencoder.as_memory(latents), batch)
        sources = [sentence for group in dev for sentence in group]
        return {
            "dev_loss": total / sum(len(sentence) + 1 for sentence in sources),
            "dev_reconstruction_bleu": overlap_bleu(outputs, sources),
            "dev_classifier_accuracy": 100 * recognised / len(sources),
        }

    def merit(self, scores: dict[str, float]) -> float:
        """No edit is tried, so that a change to editing retrains nothing."""
        return -scores["dev_loss"]

    def _noisy_latents(self, batch: Batch, styles: torch.Tensor) -> torch.Tensor:
        settings = self._settings
        if settings.word_swap:
            # Any style lends, so the decoder trusts a sentence's style above any one word of it.
            donors = torch.randint_like(styles, len(self._corpus.train))
            batch = self._swap(batch, styles, donors, settings.word_swap)
        latents = self.network.autoencoder.encode(batch.drop_words(settings.word_drop))
        if settings.latent_noise:
            latents = latents + settings.latent_noise * torch.randn_like(latents)
        return latents

    def _total_loss(self, latents: torch.Tensor, batch: Batch, smoothing: float) -> torch.Tensor:
        autoencoder = self.network.autoencoder
        logits = autoencoder.teacher_forced(autoencoder.as_memory(latents), batch)
        return cross_entropy(
            logits, batch.ids[batch.mask], reduction="sum", label_smoothing=smoothing
        )
