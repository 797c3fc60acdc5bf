"""Writes synthetic reviews by filling sentence patterns from a lexicon."""

import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tst.config import read_yaml
from tst.corpus.leaks import match_key
from tst.storage.files import read_lines

STYLES = ("negative", "positive")
SENTENCES_PER_STYLE = {"test": 100, "dev": 300, "train": 10_000}
# Not the experiment's seed: the demo is one corpus, as a downloaded one is.
_SEED = 2019
_HERE = Path(__file__).parent
_SLOT = re.compile(r"\{(!?)([a-z]+)(2?)\}")
_CHOICE = re.compile(r"\[(.*?)\|(.*?)\]")
_ARTICLE_BEFORE_VOWEL = re.compile(r"\ba (?=(?!use|uni)[aeiou]|honest)")

Options = dict[str, list[str]]


def generate_demo() -> dict[str, list[str]]:
    """Return the lines of each of the demo's files, by the file's name.

    No sentence, and no reference, stands in two places.
    """
    reviews = _reviews(random.Random(_SEED))
    files: dict[str, list[str]] = {}
    seen: set[str] = set()
    for split, count in SENTENCES_PER_STYLE.items():
        names = [split, "reference0", "reference1"] if split == "test" else [split]
        for number, style in enumerate(STYLES):
            rows: list[list[str]] = []
            while len(rows) < count:
                pattern, first, second = next(reviews)
                row = [_render(pattern, first, number)]
                row += [_render(pattern, filling, 1 - number) for filling in (first, second)]
                # The rewrite is reserved too, so that training holds no pair.
                keys = {match_key(line) for line in row}
                if not keys & seen:
                    seen |= keys
                    rows.append(row)
            files |= {f"{name}.{style}": [row[i] for row in rows] for i, name in enumerate(names)}
    return files


def read_patterns() -> list[str]:
    """Return the sentence patterns of `patterns.txt`, without its comments and empty lines."""
    return [line for line in read_lines(_HERE / "patterns.txt") if line and line[0] != "#"]


def _reviews(chance: random.Random) -> Iterator[tuple[str, Options, Options]]:
    """A pattern and two fillings of it, which differ only in their judgements."""
    lexicon, patterns = read_yaml(_HERE / "lexicon.yaml"), read_patterns()
    common = _options(lexicon["slots"] | lexicon["judgements"])
    judgements = [*lexicon["judgements"], "quality"]
    while True:
        domain = chance.choice(lexicon["domains"])
        aspect = chance.choice(domain["aspects"])
        own = {name: domain[name] for name in ("place", "staff", "task")}
        options = common | _options(own | {"thing": aspect["things"], "quality": aspect["quality"]})
        first = {name: chance.sample(words, 2) for name, words in options.items()}
        second = first | {name: chance.sample(options[name], 2) for name in judgements}
        yield chance.choice(patterns), first, second


def _options(lists: dict[str, Any]) -> Options:
    return {name: text.split(", ") for name, text in lists.items()}


def _render(pattern: str, filling: Options, style: int) -> str:
    def fill(slot: re.Match[str]) -> str:
        is_opposite, name, is_second = slot.groups()
        forms = filling[name][bool(is_second)].split("/")
        return forms[0] if len(forms) == 1 else forms[style != bool(is_opposite)]

    text = _SLOT.sub(fill, _CHOICE.sub(lambda choice: choice[style + 1], pattern))
    return _ARTICLE_BEFORE_VOWEL.sub("an ", text)
