"""Trains the generator of B-GST or G-GST to rebuild each sentence from its content.

The loss is that of equations 7 and 8 in Sudhakar et al. (2019).
"""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
import torch
from accelerate.utils import set_seed
from torch.nn.functional import cross_entropy

from tst.attributes.deletion import Deletion, read_deletions
from tst.corpus.splits import sample_each_style
from tst.errors import TstError
from tst.methods.gst.network import PieceGenerator, PieceVocabulary
from tst.methods.gst.settings import GuidedTraining
from tst.methods.interface import TrainingJob
from tst.storage.files import write_csv, write_json
from tst.text.tokens import Words
from tst.training.batches import BalancedBatches, batches_by_length, pad
from tst.training.devices import exact_logits
from tst.training.loop import fit, make_adamw
from tst.training.schedule import FineTuning


def train(job: TrainingJob) -> None:
    """Train and save a generator: G-GST's if the settings are `GuidedTraining`, else B-GST's."""
    settings: FineTuning = job.settings
    train = read_deletions(job.inputs["contents"] / "train.json")
    dev = read_deletions(job.inputs["contents"] / "dev.json")
    dev = sample_each_style(dev, settings.dev_sentences_per_style, job.seed)
    train_attributes = dev_attributes = None
    if isinstance(settings, GuidedTraining):
        noise = settings.same_style_noise, settings.other_style_noise
        train_attributes = noisy_attributes(train, *noise, job.seed, settings.attributes_kept)
        dev_attributes = noisy_attributes(dev, *noise, job.seed, settings.attributes_kept)

    set_seed(job.seed)
    generator = PieceGenerator.from_pretrained(
        settings.model, job.manifest.styles, settings.dropout
    )
    if settings.freeze_embeddings:
        generator.freeze_embeddings()
    limit = min(settings.max_tokens, generator.max_positions)
    if limit < settings.max_tokens:
        print(f"max_tokens is {limit:,}, since {settings.model} can read no more.")
    examples = make_examples(generator.vocabulary, train, train_attributes)
    fitting = _within(limit, examples, "training")
    fitting_dev = _within(limit, make_examples(generator.vocabulary, dev, dev_attributes), "dev")

    task = ReconstructionTask(generator, fitting, fitting_dev, settings, job.seed)
    progress = fit(task, settings, job.seed, job.checkpoints, job.manifest.kind)

    generator.save(job.out)
    words = {word for group in train.values() for one in group for word in one.words}
    write_json(job.out / "words.json", sorted(words))
    write_csv(job.out / "curve.csv", progress.curve)
    job.manifest.scores = progress.best_point
    job.manifest.details = {
        "max_tokens": limit,
        "examples": sum(map(len, fitting)),
        "examples_too_long": sum(map(len, examples.values())) - sum(map(len, fitting)),
    }


class Example(NamedTuple):
    """A prompt and the sentence to rebuild from it, as piece ids."""

    prompt: list[int]
    target: list[int]  # ends with the end marker

    @property
    def length(self) -> int:
        return len(self.prompt) + len(self.target)


def make_examples(
    vocabulary: PieceVocabulary,
    sentences: dict[str, list[Deletion]],
    attributes: dict[str, list[Words]] | None,
) -> dict[str, list[Example]]:
    """Return an example for each sentence, by style.

    They are G-GST's if there are `attributes`, one list per sentence, and otherwise B-GST's.
    """
    examples: dict[str, list[Example]] = {style: [] for style in sentences}
    for style, group in sentences.items():
        for number, sentence in enumerate(group):
            if attributes is None:
                prompt = vocabulary.blind_prompt(style, sentence.content)
            else:
                prompt = vocabulary.guided_prompt(attributes[style][number], sentence.content)
            target = [*vocabulary.encode(sentence.words), vocabulary.end]
            examples[style].append(Example(prompt, target))
    return examples


def noisy_attributes(
    sentences: dict[str, list[Deletion]],
    same_style: float,
    other_style: float,
    seed: int,
    kept: float | None = None,
) -> dict[str, list[Words]]:
    """Return each sentence's own attributes or, for the two given shares, a random sentence's.

    Of more than two, only the share `kept` is given, in a random order.
    """
    random = np.random.default_rng(seed)
    attributes: dict[str, list[Words]] = {style: [] for style in sentences}
    for style, group in sentences.items():
        others = [one for name, theirs in sentences.items() if name != style for one in theirs]
        for sentence, draw in zip(group, random.random(len(group)), strict=True):
            lender = sentence
            if draw < same_style:
                lender = group[random.integers(len(group))]
            elif draw < same_style + other_style:
                lender = others[random.integers(len(others))]
            words = lender.attributes
            if kept is not None and len(words) > 2:
                words = [words[i] for i in random.permutation(len(words))[: int(kept * len(words))]]
            attributes[style].append(words)
    return attributes


def _within(limit: int, examples: dict[str, list[Example]], split: str) -> list[list[Example]]:
    fitting = []
    for style, group in examples.items():
        fitting.append([example for example in group if example.length <= limit])
        if not fitting[-1]:
            raise TstError(f"No {style} {split} sentence fits in {limit} tokens. Raise max_tokens.")
        if too_long := len(group) - len(fitting[-1]):
            print(f"Left out {too_long:,} {style} {split} examples of over {limit} tokens")
    return fitting


class ReconstructionTask:
    """Gives the training loop the loss of each example's target, after its prompt."""

    def __init__(
        self,
        network: PieceGenerator,
        train: list[list[Example]],
        dev: list[list[Example]],
        settings: FineTuning,
        seed: int,
    ) -> None:
        self.network = network
        self._train, self._settings = train, settings
        self._dev = [example for group in dev for example in group]
        lengths = [[example.length for example in group] for group in train]
        self._batches = BalancedBatches(lengths, settings.batch_size, seed)
        targets = [example.target for group in train for example in group]
        self._mean_target_length = fmean(map(len, targets))
        self._train_ids = self._distinct(targets)
        self._dev_ids = self._distinct(targets + [example.target for example in self._dev])

    def optimizers(self) -> dict[str, torch.optim.Optimizer]:
        return {"loss": make_adamw(self.network, self._settings)}

    def losses(self, step: int) -> Iterator[tuple[str, torch.Tensor]]:
        batch = [self._train[style][number] for style, number in self._batches[step]]
        # Batches are of one length; dividing by their own would overweight short sentences.
        yield (
            "loss",
            self._total_loss(batch, self._train_ids) / (len(batch) * self._mean_target_length),
        )

    def validate(self) -> dict[str, float]:
        batches = batches_by_length([example.length for example in self._dev], max_tokens=2048)
        total = sum(
            self._total_loss([self._dev[i] for i in batch], self._dev_ids).item()
            for batch in batches
        )
        return {"dev_loss": total / sum(len(example.target) for example in self._dev)}

    def merit(self, scores: dict[str, float]) -> float:
        return -scores["dev_loss"]

    def _distinct(self, targets: list[list[int]]) -> torch.Tensor:
        """Ascending, so the end marker comes last, as it does in the output layer."""
        ids = sorted({piece for target in targets for piece in target})
        return torch.tensor(ids, device=self.network.device)

    def _total_loss(self, batch: Sequence[Example], output_ids: torch.Tensor) -> torch.Tensor:
        device = self.network.device
        # No attention mask: padding is on the right, where no real position looks.
        hidden, _ = self.network(pad([one.prompt + one.target[:-1] for one in batch], 0, device))
        following = pad([[-1] * (len(one.prompt) - 1) + one.target for one in batch], -1, device)
        has_loss = following >= 0
        logits = exact_logits(hidden[has_loss], self.network.output_layer(output_ids[:-1]))
        labels = torch.searchsorted(output_ids, following[has_loss])
        return cross_entropy(logits, labels, reduction="sum")
