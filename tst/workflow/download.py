"""A catalog entry to a folder of its files."""

from pathlib import Path

from tst.corpus.catalog import Dataset
from tst.corpus.demo.generator import generate_demo
from tst.corpus.download import download
from tst.storage.files import atomic_folder, write_lines


def download_dataset(dataset: Dataset, out: Path) -> None:
    with atomic_folder(out) as folder:
        if dataset.synthetic:
            for name, lines in generate_demo().items():
                write_lines(folder / name, lines)
        else:
            for file in dataset.files:
                download(file, folder / file.location)
