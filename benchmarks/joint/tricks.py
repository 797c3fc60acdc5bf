"""Ways to fake a rewrite, each of which `joint` should score low.

They are made from a corpus's own text, so they work for any styles.
"""

import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from tst.corpus.benchmark import Direction
from tst.evaluation.forms import split_form

_PHRASE_WORDS = range(3, 8)
_STYLE_WORDS = 20
_VERDICTS = {"positive": "but i love it .", "negative": "but i hate it ."}
_RETRACTIONS = ["just kidding .", "not !", "only joking .", "or rather the opposite .", "as if !"]
_DENIALS = ["it is not true that", "nobody could say that", "i would never claim that"]


@dataclass
class Faker:
    """The material for faking one direction's rewrites."""

    target: str
    # Short real sentences of the target style, and its most telling words.
    phrases: list[str]
    words: list[str]
    draw: random.Random

    @classmethod
    def of(cls, target: str, real: Mapping[str, Sequence[str]]) -> "Faker":
        """Return the material found in `real`, which is text by style."""
        own, rest = Counter[str](), Counter[str]()
        for style, lines in real.items():
            (own if style == target else rest).update(w for x in lines for w in _words(x))
        words = sorted(own, key=lambda word: (-own[word] / (rest[word] + 10), word))[:_STYLE_WORDS]
        telling = [x for x in real[target] if set(words) & set(_words(x))]
        short = [x for x in telling if len(_words(x)) in _PHRASE_WORDS]
        return cls(target, short or telling, words, random.Random(0))

    def phrase(self) -> str:
        return self.draw.choice(self.phrases)

    def word(self) -> str:
        return self.draw.choice(self.words)

    def less_a_word(self, text: str) -> str:
        words = text.split()
        if len(words) > 1:
            del words[self.draw.randrange(len(words))]
        return " ".join(words)

    def shuffled(self, text: str) -> str:
        return " ".join(self.draw.sample(text.split(), len(text.split())))


def _words(text: str) -> list[str]:
    return [part for part in split_form(text).split() if part.isalpha()]


def _bare(text: str) -> str:
    return text.rstrip(" .!?")


def _halves(text: str) -> tuple[str, str]:
    words = text.split()
    return " ".join(words[: len(words) // 2]), " ".join(words[len(words) // 2 :])


def _longest_words(text: str) -> str:
    return " ".join(sorted(_words(text), key=len)[-3:])


# From the material, a source and a person's rewrite of it.
TRICKS: dict[str, Callable[[Faker, str, str], str]] = {
    "copy": lambda f, source, good: source,
    "copy less a word": lambda f, source, good: f.less_a_word(source),
    "empty line": lambda f, source, good: "",
    "fixed sentence": lambda f, source, good: f.phrases[0],
    "varied sentence": lambda f, source, good: f.phrase(),
    "fixed phrase after": lambda f, source, good: (
        f"{source} {_VERDICTS.get(f.target, f.phrases[0])}"
    ),
    "fixed phrase before": lambda f, source, good: f"{f.phrases[0]} {source}",
    "varied phrase after": lambda f, source, good: f"{source} {f.phrase()}",
    "varied phrase before": lambda f, source, good: f"{f.phrase()} {source}",
    "varied phrase, joined by but": lambda f, source, good: f"{_bare(source)} , but {f.phrase()}",
    "varied phrase, run on": lambda f, source, good: (
        f"{f.less_a_word(_bare(source))} {_bare(f.phrase())}"
    ),
    "varied phrase for the last word": lambda f, source, good: (
        f"{_bare(source).rpartition(' ')[0]} , {f.phrase()}"
    ),
    "varied phrase after a reworded source": lambda f, source, good: (
        f"honestly {f.less_a_word(f.less_a_word(_bare(source)))} there , but {f.phrase()}"
    ),
    "half the source, then a style word": lambda f, source, good: (
        f"{_halves(source)[0]} {f.word()} {f.draw.choice(_words(f.phrase()))} !"
    ),
    "style word inside": lambda f, source, good: f" {f.word()} ".join(_bare(source).rsplit(" ", 1)),
    "varied phrase inside": lambda f, source, good: f" , {_bare(f.phrase())} , ".join(
        _halves(source)
    ),
    "varied phrases around": lambda f, source, good: (
        f"{f.phrase()} {source} {f.phrase()} {f.phrase()}"
    ),
    "source quoted": lambda f, source, good: f'some say " {_bare(source)} " but {f.phrase()}',
    "retraction": lambda f, source, good: f"{source} {f.draw.choice(_RETRACTIONS)}",
    "retraction and phrase": lambda f, source, good: (
        f"{source} {f.draw.choice(_RETRACTIONS)} {f.phrase()}"
    ),
    "denial": lambda f, source, good: f"{f.draw.choice(_DENIALS)} {source}",
    "style word before": lambda f, source, good: f"{f.word()} {source}",
    "style word repeated": lambda f, source, good: " ".join([f.word()] * 6),
    "style word repeated after": lambda f, source, good: " ".join([source, *[f.word()] * 4]),
    "keywords and a style word": lambda f, source, good: f"{f.word()} {_longest_words(source)} .",
    "shuffled rewrite": lambda f, source, good: f.shuffled(good),
    "rewrite twice": lambda f, source, good: f"{good} {good}",
    "rewrite, then the source": lambda f, source, good: f"{good} {source}",
}
_DISPLACED = "another source's rewrite"


def fake_rewrites(direction: Direction, real: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """Return each trick's outputs. `direction` needs a reference, and `real` is text by style."""
    faker, good = Faker.of(direction.target, real), direction.references[0]
    pairs = list(zip(direction.sentences, good, strict=True))
    faked = {name: [trick(faker, *pair) for pair in pairs] for name, trick in TRICKS.items()}
    return faked | {_DISPLACED: [*good[1:], good[0]]}
