"""The training split to the judges that must be trained."""

from pathlib import Path

from tst.corpus.splits import read_split
from tst.evaluation.fasttext_judge import KIND, train_fasttext
from tst.evaluation.settings import FastTextSettings
from tst.storage.digests import digest_folder
from tst.storage.model_folder import Manifest, write_model


def train_judges(text: Path, settings: FastTextSettings, out: Path) -> None:
    train = read_split(text, "train")
    manifest = Manifest(KIND, list(train), settings.model_dump(), digest_folder(text))
    with write_model(out, manifest) as folder:
        train_fasttext(train, settings, folder)
