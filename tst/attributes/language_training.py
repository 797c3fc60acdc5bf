"""Trains the language model, whose word vectors start as the Delete Transformer's."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from accelerate.utils import set_seed
from torch.nn.functional import normalize

from tst.attributes.classifier import StyleClassifier
from tst.attributes.language_model import KIND, LanguageModel, commonest_words
from tst.corpus.splits import read_tokenized_split, sample_each_style
from tst.storage.digests import digest_code, digest_folder
from tst.storage.files import write_csv
from tst.storage.model_folder import Manifest, write_model
from tst.text.tokens import Words
from tst.training.batches import BalancedBatches
from tst.training.budget import Budget
from tst.training.checkpoints import checkpoint_folder, claim_checkpoints
from tst.training.loop import fit, make_adamw
from tst.training.parallel import data_parallel
from tst.training.schedule import LanguageSettings, Schedule

Groups = Sequence[Sequence[Words]]  # by style


@data_parallel
def train_language_model(
    tokens: Path,
    classifier: Path,
    budget: Budget[LanguageSettings],
    seed: int,
    checkpoint_root: Path,
    out: Path,
) -> float:
    """Train the language model on the corpus in `tokens`, and save it in `out`.

    Return the seconds that interrupted runs had already spent.
    """
    train, dev = read_tokenized_split(tokens, "train"), read_tokenized_split(tokens, "dev")
    settings = budget.resolve("language_model", sum(map(len, train.values())))
    dev = sample_each_style(dev, settings.dev_sentences_per_style, seed)
    manifest = Manifest(
        KIND, list(train), settings.model_dump() | {"seed": seed}, digest_folder(tokens)
    )
    made_from = manifest.data_fingerprint, digest_folder(classifier), digest_code(__name__)
    checkpoints = checkpoint_folder(checkpoint_root, KIND, manifest.settings, *made_from)
    sentences = (one for group in train.values() for one in group)
    words = commonest_words(sentences, settings.vocabulary)
    with claim_checkpoints(checkpoints) as earlier_seconds:
        vectors = _word_vectors(StyleClassifier.load(classifier), words)
        set_seed(seed)
        model = LanguageModel(words, vectors, len(train))
        task = LanguageTask(model, list(train.values()), [dev[s] for s in train], settings, seed)
        task.start_from_counts()
        progress = fit(task, settings, seed, checkpoints, KIND)
        manifest.scores = progress.best_point
        with write_model(out, manifest) as folder:
            model.save(folder)
            write_csv(folder / "curve.csv", progress.curve)
    return earlier_seconds


def _word_vectors(classifier: StyleClassifier, words: Words) -> torch.Tensor:
    table = classifier.network.get_input_embeddings().weight.cpu()
    encoded = classifier.encode([[word] for word in words])
    # Without [CLS] and [SEP], unless the tokenizer left nothing else.
    vectors = torch.stack([table[one.ids[1:-1] or one.ids].mean(0) for one in encoded])
    return normalize(vectors - vectors.mean(0))


class LanguageTask:
    """Gives the training loop the loss of predicting each style's next word."""

    def __init__(
        self, network: LanguageModel, train: Groups, dev: Groups, schedule: Schedule, seed: int
    ) -> None:
        self.network, self._schedule, self._dev = network, schedule, dev
        self._train = [list(map(network.encode, group)) for group in train]
        lengths = [list(map(len, group)) for group in self._train]
        self._batches = BalancedBatches(lengths, schedule.batch_size, seed)

    @torch.no_grad()
    def start_from_counts(self) -> None:
        """Set the biases from word counts, so that no steps go to learning how common words are."""
        for bias, group in zip(self.network.biases, self._train, strict=True):
            ids = torch.tensor([number for row in group for number in row])
            bias.copy_(ids.bincount(minlength=len(bias)).log1p())

    def optimizers(self) -> dict[str, torch.optim.Optimizer]:
        return {"loss": make_adamw(self.network, self._schedule)}

    def losses(self, step: int) -> Iterator[tuple[str, torch.Tensor]]:
        batch = self._batches[step]
        rows = [self._train[style][number] for style, number in batch]
        total = self.network(rows, [style for style, _ in batch]).sum()
        yield "loss", -total / sum(map(len, rows))

    def validate(self) -> dict[str, float]:
        own = [
            read[style]
            for style, group in enumerate(self._dev)
            for read in self.network.read(group)
        ]
        loss = -torch.cat(own).mean().item()
        return {"dev_loss": loss, "dev_perplexity": math.exp(loss)}

    def merit(self, scores: dict[str, float]) -> float:
        return -scores["dev_loss"]
