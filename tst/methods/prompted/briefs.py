"""Gathers what a chat model is told of a style: an instruction, and examples.

The examples are the user's pairs, or else a model-written set from `styles/`.
"""

from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from tst.config import Settings, parse, read_yaml
from tst.errors import TstError
from tst.storage.digests import digest_value
from tst.storage.files import read_json
from tst.text.faults import find_fault
from tst.text.placeholders import set_aside, set_aside_in_pair
from tst.text.prose import detokenize

Pair = dict[str, str]
BRIEFS_FILE = "styles.json"
_WRITTEN = Path(__file__).with_name("styles")
_OTHER_NAMES = {"informal": "casual", "non-toxic": "civil", "nontoxic": "civil", "plain": "simple"}
# More would slow every sentence, and fill a small model's memory.
_MOST_EXAMPLES, _MOST_CHARACTERS, _SAMPLES = 16, 3000, 8
# These show the task, when nothing shows the style.
_SHOWN_STYLES = ("formal", "humorous", "simple", "original", "casual", "polite")
_SHOWN_AS = {"original": "like Shakespeare"}


class Brief(Settings):
    """All that a prompt for one style is made from."""

    instruction: str
    # What the conversation calls a source, and its rewrite.
    labels: list[str]
    # Each is a source and its rewrite, and then their labels if those are not the usual ones.
    examples: list[list[str]]
    origin: Literal["written", "pairs"]
    # The written set by which the model can tell this style from its opposite.
    checked_as: str | None = None
    # Added to that of every attempt.
    boldness: float = 0.0
    # Words that a last attempt must begin with. They give a plain statement the style.
    last_resort: str = ""


class _WrittenSet(Settings):
    instruction: str
    labels: list[str]
    # Two lines for each, and a blank line between them.
    examples: str = ""
    # A set whose examples serve, turned round.
    reverses: str | None = None
    opposite: str | None = None
    # A name such as `original` means this style only in a corpus that has that one too.
    only_beside: str | None = None
    boldness: float = 0.0
    last_resort: str = ""


class Written(NamedTuple):
    """One of our sets of examples."""

    brief: Brief
    opposite: str | None
    only_beside: str | None


@cache
def written_sets() -> dict[str, Written]:
    """Return our sets by their styles' names."""
    files = {path.stem: read_yaml(path) for path in sorted(_WRITTEN.glob("*.yaml"))}
    sets = {name: parse(_WrittenSet, content, name) for name, content in files.items()}
    found = {}
    for name, one in sets.items():
        blocks = sets[one.reverses or name].examples.strip().split("\n\n")
        brief = Brief(
            instruction=one.instruction,
            labels=one.labels,
            examples=[block.split("\n")[:: -1 if one.reverses else 1] for block in blocks],
            origin="written",
            checked_as=name if one.opposite else None,
            boldness=one.boldness,
            last_resort=one.last_resort,
        )
        found[name] = Written(brief, one.opposite, one.only_beside)
    return found


def written_name(style: str, beside: Collection[str] | None = None) -> str | None:
    """Return the name of our set for `style`, if any. `beside` are a corpus's styles."""
    name = _OTHER_NAMES.get(style.casefold(), style.casefold())
    if name not in written_sets():
        return None
    needed = written_sets()[name].only_beside
    return name if beside is None or needed is None or needed in beside else None


def brief_for(
    style: str, written: str | None, pairs: Sequence[Pair] = (), samples: Sequence[str] = ()
) -> Brief:
    """Return the brief for `style`, which is a name or a description.

    Its examples are from those `pairs` that have the style, or else from the `written` set. With
    neither, `samples` of the style are shown.
    """
    ours = written_sets()[written].brief if written else None
    if examples := _examples_in(pairs, style):
        if ours:
            return ours.model_copy(update={"examples": examples, "origin": "pairs"})
        instruction = f"Rewrite each text in this style: {style}. Follow the examples."
        labels = ["Text", "Rewritten"]
        return Brief(instruction=instruction, labels=labels, examples=examples, origin="pairs")
    return ours or _described(style, samples)


def read_briefs(folder: Path) -> dict[str, Brief]:
    """Return the briefs that a corpus's `examples` hold, by style."""
    return parse(dict[str, Brief], read_json(folder / BRIEFS_FILE), BRIEFS_FILE)


def _examples_in(pairs: Sequence[Pair], style: str) -> list[list[str]]:
    """Pairs that show no fault come first, in an order that the file's own does not change."""
    found = {
        tuple(map(detokenize, set_aside_in_pair(text, pair[style])))
        for pair in pairs
        for other, text in pair.items()
        if style in pair and other != style
    }
    short = [pair for pair in found if len("".join(pair)) <= _MOST_CHARACTERS]
    if found and not short:
        raise TstError(
            f"Every example for {style} has over {_MOST_CHARACTERS:,} characters. Shorten some."
        )
    drawn = sorted(short, key=digest_value)[: 20 * _MOST_EXAMPLES]
    examples: list[list[str]] = []
    room = _MOST_CHARACTERS
    for source, rewrite in sorted(drawn, key=lambda pair: bool(find_fault(pair[0], pair[1]))):
        if len(source + rewrite) <= room and len(examples) < _MOST_EXAMPLES:
            examples.append([source, rewrite])
            room -= len(source + rewrite)
    return examples


def _described(style: str, samples: Sequence[str]) -> Brief:
    def labels(name: str) -> list[str]:
        return [f"Rewrite in this style: {name}\nText", f"Rewritten ({name})"]

    instruction = "Rewrite each text in the style that is named. Keep every fact, and add none."
    short = [detokenize(set_aside(text).text) for text in samples if 20 <= len(text) <= 150]
    if short:
        listed = "".join(f'\n"{text}"' for text in sorted(short, key=digest_value)[:_SAMPLES])
        instruction += f"\n\nThese texts have the style {style}:{listed}"
    examples = [
        [*written_sets()[name].brief.examples[place], *labels(_SHOWN_AS.get(name, name))]
        for place, name in zip((3, 0, 4, 1, 2, 0), _SHOWN_STYLES, strict=True)
    ]
    return Brief(instruction=instruction, labels=labels(style), examples=examples, origin="written")
