"""A catalog entry to a folder of its files."""

from collections.abc import Iterable
from pathlib import Path

from tst.corpus.catalog import CorpusFile, Dataset
from tst.corpus.demo.generator import generate_demo
from tst.corpus.download import blob_sha1, download
from tst.corpus.supplied import copy_supplied
from tst.storage.files import atomic_folder, write_lines


def download_dataset(dataset: Dataset, out: Path) -> None:
    with atomic_folder(out) as folder:
        fetch_files(dataset, dataset.files, folder)


def fetch_files(dataset: Dataset, files: Iterable[CorpusFile], folder: Path) -> None:
    """A file that is there with the right checksum is not fetched again."""
    demo = generate_demo() if dataset.synthetic else {}
    for file in files:
        path = folder / file.location
        if dataset.synthetic:
            write_lines(path, demo[file.path])
        elif not file.repository:
            copy_supplied(dataset.supplied_by, file.path, path)
        elif not path.is_file() or blob_sha1(path.read_bytes()) != file.blob_sha1:
            download(file, path)
