"""Fine-tunes the Delete Transformer to tell a corpus's styles apart."""

from collections.abc import Iterator
from pathlib import Path

import torch
from accelerate.utils import set_seed
from torch.nn.functional import cross_entropy, nll_loss

from tst.attributes.classifier import KIND, StyleClassifier
from tst.corpus.splits import read_tokenized_split, sample_each_style
from tst.storage.digests import digest_code, digest_folder
from tst.storage.files import write_csv
from tst.storage.model_folder import Manifest, write_model
from tst.text.tokens import Words
from tst.training.batches import BalancedBatches, pad
from tst.training.budget import Budget
from tst.training.checkpoints import checkpoint_folder, claim_checkpoints
from tst.training.loop import fit, make_adamw
from tst.training.parallel import data_parallel
from tst.training.schedule import FineTuning, Schedule


@data_parallel
def train_classifier(
    tokens: Path, budget: Budget[FineTuning], seed: int, checkpoint_root: Path, out: Path
) -> float:
    """Train the classifier on the corpus in `tokens`, and save it in `out`.

    Return the seconds that interrupted runs had already spent.
    """
    train = read_tokenized_split(tokens, "train")
    settings = budget.resolve("classifier", sum(map(len, train.values())))
    dev = read_tokenized_split(tokens, "dev")
    dev = sample_each_style(dev, settings.dev_sentences_per_style, seed)
    manifest = Manifest(
        KIND, list(train), settings.model_dump() | {"seed": seed}, digest_folder(tokens)
    )
    made_from = manifest.settings, manifest.data_fingerprint, digest_code(__name__)
    checkpoints = checkpoint_folder(checkpoint_root, KIND, *made_from)
    with claim_checkpoints(checkpoints) as earlier_seconds:
        set_seed(seed)
        classifier = StyleClassifier.from_pretrained(settings, manifest.styles)
        task = ClassifierTask(classifier, train, dev, settings, seed)
        if task.at_length_limit:
            print(f"{task.at_length_limit:,} sentences are read only up to max_tokens")
        progress = fit(task, settings, seed, checkpoints, KIND)
        manifest.scores = progress.best_point
        manifest.details = {
            "max_tokens": classifier.max_tokens,
            "sentences_at_length_limit": task.at_length_limit,
        }
        with write_model(out, manifest) as folder:
            classifier.save_network(folder)
            write_csv(folder / "curve.csv", progress.curve)
    return earlier_seconds


class ClassifierTask:
    """Gives the training loop the loss of naming each sentence's style."""

    def __init__(
        self,
        classifier: StyleClassifier,
        train: dict[str, list[Words]],
        dev: dict[str, list[Words]],
        schedule: Schedule,
        seed: int,
    ) -> None:
        styles = classifier.styles
        self.network = classifier.network
        self._classifier, self._schedule = classifier, schedule
        self._ids = [[one.ids for one in classifier.encode(train[style])] for style in styles]
        lengths = [[len(row) for row in rows] for rows in self._ids]
        self._batches = BalancedBatches(lengths, schedule.batch_size, seed)
        self._dev = [words for style in styles for words in dev[style]]
        self._dev_labels = torch.tensor([i for i, style in enumerate(styles) for _ in dev[style]])
        self.at_length_limit = sum(row.count(classifier.max_tokens) for row in lengths)

    def optimizers(self) -> dict[str, torch.optim.Optimizer]:
        return {"loss": make_adamw(self.network, self._schedule)}

    def losses(self, step: int) -> Iterator[tuple[str, torch.Tensor]]:
        batch, device = self._batches[step], self.network.device
        rows = [self._ids[style][sentence] for style, sentence in batch]
        logits = self.network(
            input_ids=pad(rows, self._classifier.tokenizer.pad_token_id, device),
            attention_mask=pad([[1] * len(row) for row in rows], 0, device),
        ).logits
        yield "loss", cross_entropy(logits, torch.tensor([s for s, _ in batch], device=device))

    def validate(self) -> dict[str, float]:
        predicted = self._classifier.log_probabilities(self._dev)
        is_right = predicted.argmax(-1) == self._dev_labels
        return {
            "dev_loss": nll_loss(predicted, self._dev_labels).item(),
            "dev_accuracy": 100 * is_right.double().mean().item(),
        }

    def merit(self, scores: dict[str, float]) -> float:
        # Reranking uses the probabilities, which the loss measures and accuracy does not.
        return -scores["dev_loss"]
