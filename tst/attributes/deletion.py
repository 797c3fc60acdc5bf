"""Represents a sentence divided into content and attributes, and keeps such sentences on disk."""

from dataclasses import dataclass
from pathlib import Path

from tst.storage.files import read_json, write_json
from tst.text.tokens import Words


@dataclass(frozen=True, slots=True)
class Deletion:
    """A sentence whose deleted words, its attributes, carry style. The rest is its content."""

    words: Words
    positions: list[int]  # of the deleted words, ascending

    @property
    def content(self) -> Words:
        return [word for i, word in enumerate(self.words) if i not in self.positions]

    @property
    def attributes(self) -> Words:
        return [self.words[i] for i in self.positions]

    @property
    def slots(self) -> list[slice]:
        """Runs of neighbouring deleted words."""
        starts = [i for i in self.positions if i - 1 not in self.positions]
        ends = [i + 1 for i in self.positions if i + 1 not in self.positions]
        return [slice(start, end) for start, end in zip(starts, ends, strict=True)]


def write_deletions(path: Path, by_style: dict[str, list[Deletion]]) -> None:
    """Write each style's sentences as JSON strings: the words, a tab, and the deleted positions."""
    content = {
        style: [f"{' '.join(one.words)}\t{' '.join(map(str, one.positions))}" for one in deletions]
        for style, deletions in by_style.items()
    }
    write_json(path, content)


def read_deletions(path: Path) -> dict[str, list[Deletion]]:
    """Return each style's divided sentences, from a file that `write_deletions` wrote."""
    return {style: [_parse(line) for line in lines] for style, lines in read_json(path).items()}


def _parse(line: str) -> Deletion:
    sentence, positions = line.split("\t")
    return Deletion(sentence.split(), [int(position) for position in positions.split()])
