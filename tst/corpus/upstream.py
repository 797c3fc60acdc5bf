"""Reads downloaded files, with their quirks, into lines."""

from pathlib import Path

from tst.corpus.benchmark import Benchmark, Direction
from tst.corpus.catalog import CorpusFile, Dataset
from tst.errors import TstError


def read_upstream(folder: Path, file: CorpusFile) -> list[str]:
    """One string per line, empty ones too, with white space normalised."""
    path = folder / file.location
    lines = []
    for number, raw in enumerate(path.read_bytes().splitlines(), start=1):
        try:
            line = raw.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            if file.fallback_encoding is None:
                raise TstError(f"Line {number} of {path} is not UTF-8.") from error
            line = raw.decode(file.fallback_encoding)
        lines.append(" ".join(line.split()))
    return lines


def read_styles(folder: Path, files: dict[str, list[CorpusFile]]) -> dict[str, list[str]]:
    return {
        style: [line for file in files[style] for line in read_upstream(folder, file)]
        for style in sorted(files)
    }


def read_test(folder: Path, dataset: Dataset) -> Benchmark:
    directions = []
    for test in dataset.test:
        sentences = read_upstream(folder, test.sentences)
        references = [read_upstream(folder, file) for file in test.references]
        for file, lines in zip(test.references, references, strict=True):
            if len(lines) != len(sentences):
                raise TstError(
                    f"{file.path} has {len(lines)} lines for the {len(sentences)} "
                    f"of {test.sentences.path}."
                )
        directions.append(Direction(test.source, test.target, sentences, references))
    return Benchmark(directions, dataset.sentiment, dataset.synthetic)
