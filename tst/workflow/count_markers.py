"""The training split to each style's salient n-grams."""

from pathlib import Path

from tst.attributes.salience import SalienceDeleter
from tst.attributes.settings import SalienceSettings
from tst.corpus.splits import read_tokenized_split
from tst.storage.digests import digest_folder
from tst.storage.model_folder import Manifest, write_model


def count_markers(tokens: Path, settings: SalienceSettings, out: Path) -> None:
    train = read_tokenized_split(tokens, "train")
    deleter = SalienceDeleter.count(train, settings)
    manifest = Manifest("markers", list(train), settings.model_dump(), digest_folder(tokens))
    with write_model(out, manifest) as folder:
        deleter.save(folder)
    for style, markers in deleter.markers.items():
        print(f"{style}: {len(markers):,} markers")
