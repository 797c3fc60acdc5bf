"""The training split to the fastText judge."""

from pathlib import Path

from tst.corpus.splits import read_split
from tst.evaluation.fasttext_judge import train_fasttext
from tst.evaluation.forms import split_form
from tst.evaluation.judge_kinds import FASTTEXT, in_canonical_order
from tst.evaluation.settings import FastTextSettings
from tst.storage.digests import digest_folder
from tst.storage.model_folder import Manifest, write_model


def train_judges(text: Path, settings: FastTextSettings, out: Path) -> None:
    train = in_canonical_order(read_split(text, "train"), split_form)
    manifest = Manifest(FASTTEXT, list(train), settings.model_dump(), digest_folder(text))
    with write_model(out, manifest) as folder:
        train_fasttext(train, settings, folder)
