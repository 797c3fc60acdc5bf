"""Tokenised splits to the Delete Transformer."""

from pathlib import Path

from accelerate.utils import set_seed

from tst.attributes.classifier import KIND, StyleClassifier
from tst.attributes.classifier_task import ClassifierTask
from tst.corpus.splits import read_tokenized_split, sample_each_style
from tst.storage.digests import digest_folder
from tst.storage.files import write_csv
from tst.storage.model_folder import Manifest, write_model
from tst.storage.source_code import digest_code
from tst.training.checkpoints import checkpoint_folder, claim_checkpoints
from tst.training.loop import fit
from tst.training.parallel import data_parallel
from tst.training.schedule import FineTuning


@data_parallel
def train_classifier(
    tokens: Path, settings: FineTuning, seed: int, checkpoint_root: Path, out: Path
) -> float:
    """Returns the seconds that interrupted runs had already spent."""
    train = read_tokenized_split(tokens, "train")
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
