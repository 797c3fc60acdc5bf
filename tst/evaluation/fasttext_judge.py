"""Trains and runs the fastText classifier that judges style for the `accuracy` metric."""

import math
import random
import tempfile
from collections.abc import Sequence
from pathlib import Path

import fasttext

from tst.corpus.splits import read_split
from tst.evaluation.forms import split_form
from tst.evaluation.settings import FASTTEXT, SEED, FastTextSettings, in_canonical_order
from tst.storage.digests import digest_folder
from tst.storage.files import write_lines
from tst.storage.model_folder import Manifest, read_model, write_model

_WEIGHTS = "fasttext.bin"
# The split form has no line break and isolates underscores, so no text can pose as a label.
_LABEL = "__label__"
# A few hundred lines need more passes than a benchmark does.
_MIN_UPDATES = 20_000


def train_judge(
    text: Path, settings: FastTextSettings, out: Path, may_raise_epochs: bool = True
) -> None:
    """Train the fastText judge on the training split in `text`, and save it in `out`."""
    train = in_canonical_order(read_split(text, "train"), split_form)
    manifest = Manifest(FASTTEXT, list(train), settings.model_dump(), digest_folder(text))
    lines = sum(map(len, train.values()))
    if may_raise_epochs and (enough := math.ceil(_MIN_UPDATES / lines)) > settings.epochs:
        print(
            f"{FASTTEXT}: {enough:,} epochs, since {settings.epochs} are few for {lines:,} lines."
        )
        settings = settings.model_copy(update={"epochs": enough})
    with write_model(out, manifest) as folder:
        train_fasttext(train, settings, folder)


def train_fasttext(train: dict[str, list[str]], settings: FastTextSettings, folder: Path) -> None:
    """Train a classifier on `train`, which is in the split form, and save it in `folder`.

    Its labels are numbered in the order of `train`'s styles.
    """
    lines = [
        f"{_LABEL}{number} {line}" for number, group in enumerate(train.values()) for line in group
    ]
    random.Random(SEED).shuffle(lines)
    with tempfile.TemporaryDirectory() as scratch:
        write_lines(Path(scratch, "train.txt"), lines)
        model = fasttext.train_supervised(
            str(Path(scratch, "train.txt")),
            dim=settings.dimensions,
            wordNgrams=settings.word_ngrams,
            bucket=settings.buckets,
            epoch=settings.epochs,
            lr=settings.learning_rate,
            thread=1,  # more would race, and the judge would differ from run to run
            verbose=0,
        )
    model.save_model(str(folder / _WEIGHTS))


class FastTextJudge:
    """A style classifier, loaded from a folder that `train_judges` wrote."""

    def __init__(self, folder: Path) -> None:
        self.manifest = read_model(folder, FASTTEXT)
        self._model = fasttext.load_model(str(folder / _WEIGHTS))

    def successes(self, texts: Sequence[str], targets: Sequence[str]) -> list[bool]:
        """Tell whether each text has its target style. An empty one fails."""
        forms = [split_form(text) for text in texts]
        labels, _ = self._model.predict(forms)
        return [
            bool(form) and self.manifest.styles[int(label[0].removeprefix(_LABEL))] == target
            for form, label, target in zip(forms, labels, targets, strict=True)
        ]
