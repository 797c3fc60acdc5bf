"""The datasets: one YAML file each in `datasets/`, naming upstream files and their checksums."""

from pathlib import Path

from pydantic import Field

from tst.config import Settings, describe_unknown, parse, read_yaml
from tst.errors import TstError

_ENTRIES = Path(__file__).with_name("datasets")


class CorpusFile(Settings):
    """A file in a GitHub repository, or with only `path`, one that the demo generator writes."""

    path: str
    repository: str = ""
    commit: str = ""
    blob_sha1: str = ""
    # For the stray lines of this file that are not UTF-8.
    fallback_encoding: str | None = None

    @property
    def location(self) -> str:
        """The path below the host, a mirror, and the download folder."""
        return "/".join(part for part in (self.repository, self.commit, self.path) if part)


class DirectionFiles(Settings):
    source: str
    target: str
    sentences: CorpusFile
    references: list[CorpusFile] = Field(default_factory=list)


class Dataset(Settings):
    synthetic: bool = False
    # True when the styles are `negative` and `positive`, so that VADER applies.
    sentiment: bool = False
    train: dict[str, list[CorpusFile]]
    dev: dict[str, list[CorpusFile]]
    test: list[DirectionFiles]

    @property
    def files(self) -> list[CorpusFile]:
        groups = [*self.train.values(), *self.dev.values()]
        groups += [[test.sentences, *test.references] for test in self.test]
        return [file for group in groups for file in group]


def dataset_names() -> list[str]:
    return sorted(path.stem for path in _ENTRIES.glob("*.yaml"))


def find_dataset(name: str) -> Dataset:
    if name not in dataset_names():
        raise TstError(describe_unknown("dataset", name, dataset_names()))
    return parse(Dataset, read_yaml(_ENTRIES / f"{name}.yaml"), name)
