"""Describes where a corpus comes from: a dataset of the catalog, or a user's own file.

Each dataset is a YAML file in `datasets/`, which names its upstream files and their checksums.
"""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from tst.config import Settings, describe_unknown, parse, read_yaml
from tst.errors import TstError

_ENTRIES = Path(__file__).with_name("datasets")


class CorpusFile(Settings):
    """A file in a GitHub repository. With only `path`, the user or the demo generator makes it."""

    path: str
    repository: str = ""
    commit: str = ""
    blob_sha1: str = ""
    # For the stray lines of this file that are not UTF-8.
    fallback_encoding: str | None = None
    # A heading in a CSV or xlsx file, or a number from 0 in a file of tab-separated lines.
    column: str | int | None = None
    # The column of test sentences, by which the rows are put in the test set's order.
    source_column: str | int | None = None
    # Or a file of its own that holds those sentences, line for line.
    source_file: "CorpusFile | None" = None
    # Keep only the lines that begin so, without the prefix; then only these, as a slice.
    line_prefix: str = ""
    first_line: int = 0
    end_line: int | None = None
    # A word that is removed if most lines begin with it.
    label_word: str = ""
    # Undo HTML escapes, and split contractions as the other corpora do.
    repair: bool = False

    @property
    def location(self) -> str:
        """The path below the host, a mirror, and the download folder."""
        return "/".join(part for part in (self.repository, self.commit, self.path) if part)


class DirectionFiles(Settings):
    """The files that hold the test sentences and references of one direction."""

    source: str
    target: str
    sentences: CorpusFile
    references: list[CorpusFile] = Field(default_factory=list)


class Pairing(Settings):
    """Says that all the files of a split hold the same texts, line for line.

    The first style holds the sources. Each file of the second holds a rewrite, or an empty line.
    """

    # What a source gives to the methods that take no pairs: itself and its rewrites, or one text.
    sides: Literal["both", "one"]


class Dataset(Settings):
    """An entry of the catalog: its traits, and the files of each split."""

    synthetic: bool = False
    # True when the styles are `negative` and `positive`, so that VADER applies.
    sentiment: bool = False
    # True when no text from it, not even a rewrite, may go into git.
    private: bool = False
    # True when our rewrites of it may go into git, but none of its own sentences.
    offensive: bool = False
    # The environment variable that names the user's archive of the files without a repository.
    supplied_by: str = ""
    pairs: Pairing | None = None
    train: dict[str, list[CorpusFile]]
    # Pairs may have none, and then some of the sources in `train` are held out.
    dev: dict[str, list[CorpusFile]] = Field(default_factory=dict)
    test: list[DirectionFiles]
    # Other people's outputs: for each system, one file per direction of `test`.
    published: dict[str, list[CorpusFile]] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _has_usable_splits(self) -> Self:
        if self.pairs and len(self.train) != 2:
            raise ValueError("pairs need two styles under train")
        if set(self.dev) != set(self.train) and (self.dev or not self.pairs):
            raise ValueError("dev needs the same styles as train")
        return self

    @property
    def test_files(self) -> list[CorpusFile]:
        return [file for test in self.test for file in (test.sentences, *test.references)]

    @property
    def files(self) -> list[CorpusFile]:
        groups = [*self.train.values(), *self.dev.values(), self.test_files]
        return [file for group in groups for file in group]


class OwnSource(Settings):
    """A user's file, in place of an entry of the catalog."""

    path: str
    text_column: str | None = None
    style_column: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    # Two or more columns that hold the same text in different styles, which their headers name.
    pairs: list[str] | None = Field(default=None, min_length=2)
    # Keeps its rewrites and examples out of git.
    private: bool = True

    @model_validator(mode="after")
    def _has_one_layout(self) -> Self:
        if self.pairs and (self.text_column or self.style_column):
            raise ValueError("give either pairs, or a text column and a style column")
        return self


def dataset_names() -> list[str]:
    """Return the names of the catalog's datasets, sorted."""
    return sorted(path.stem for path in _ENTRIES.glob("*.yaml"))


def find_dataset(name: str) -> Dataset:
    """Return the catalog's entry for `name`, and refuse an unknown one."""
    if name not in dataset_names():
        raise TstError(describe_unknown("dataset", name, dataset_names()))
    return parse(Dataset, _read_entry(name), name)


def _read_entry(name: str) -> dict[str, Any]:
    entry = read_yaml(_ENTRIES / f"{name}.yaml")
    # Only a place for YAML anchors.
    entry.pop("repositories", None)
    return _read_entry(entry.pop("twin_of")) | entry if "twin_of" in entry else entry
