"""A packaged model and the test sentences to one file of rewrites per direction."""

from pathlib import Path

from tst.corpus.benchmark import read_benchmark
from tst.methods.model import Model
from tst.storage.files import atomic_folder, write_lines


def transfer_test_set(model_folder: Path, test: Path, out: Path) -> None:
    model = Model(model_folder)
    with atomic_folder(out) as folder:
        for direction in read_benchmark(test).directions:
            rewrites = model.transfer(direction.sentences, direction.target, direction.source)
            write_lines(direction.output_file(folder, model.method), rewrites)
