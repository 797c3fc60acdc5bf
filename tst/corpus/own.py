"""Divides a user's own texts into train, dev and test, so that nothing leaks between them."""

import logging
from collections.abc import Iterable
from itertools import permutations
from pathlib import Path

from tst.corpus.benchmark import SENTIMENTS, Benchmark, Direction, Division, Pair
from tst.corpus.catalog import OwnSource
from tst.corpus.labelled import read_labelled, read_pairs
from tst.corpus.leaks import clean, clean_pairs, held_out_size, match_keys, rank
from tst.corpus.pairs import every_side, group_by_source, ungroup
from tst.corpus.repair import repair
from tst.corpus.splits import SPLITS, Splits
from tst.errors import TstError
from tst.tables.user_file import FileOptions
from tst.text.sentences import split_sentences, usual_spacing

# Texts by style, or pairs.
OwnTexts = dict[str, list[str]] | list[Pair]

MIN_SENTENCES_PER_STYLE = 25
# Over all directions together.
_MAX_TEST_SENTENCES = 1000
_log = logging.getLogger(__name__)


def read_own(source: OwnSource) -> OwnTexts:
    """Return the texts in a user's file: by style, or as pairs if `source` names their columns."""
    path, options = Path(source.path), FileOptions(source.encoding, source.sheet)
    if source.pairs:
        return read_pairs(path, source.pairs, options)
    return read_labelled(path, source.text_column, source.style_column, options)


def divide_own(texts: OwnTexts, is_private: bool) -> Division:
    """Hold out a tenth of a user's texts for testing, and as much again for dev."""
    if isinstance(texts, list):
        return _divide_pairs(texts, is_private)
    sentences = {style: _sentences_of(group) for style, group in texts.items()}
    rest, test = hold_out(sentences, set(), MIN_SENTENCES_PER_STYLE)
    train, dev = hold_out(rest, set())
    turns = list(permutations(test, 2))
    size = max(1, _MAX_TEST_SENTENCES // len(turns))
    directions = [Direction(a, b, test[a][:size], references=[]) for a, b in turns]
    splits = {"train": train, "dev": dev, "test": test}
    return _division(splits, directions, {"train": [], "dev": []}, is_private)


def hold_out(
    by_style: dict[str, list[str]], barred: set[str], least: int = 10
) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """Divide each style's lines, and return the rest and then the held-out tenth.

    Neither has a repeat, or a line whose key is `barred`. A style with fewer than `least` usable
    lines is refused. The choice depends on the texts alone, not on their order or their styles'
    names.
    """
    kept = {}
    for style, lines in by_style.items():
        kept[style], counts = clean(sorted(lines, key=rank), barred, drop_repeats=True)
        if counts["kept"] < counts["read"]:
            _log.info(f"{style}: {', '.join(f'{n:,} {what}' for what, n in counts.items())}")
    held = {style: lines[: held_out_size(len(lines))] for style, lines in kept.items()}
    held_keys = match_keys(held.values())
    rest = {style: clean(lines, held_keys, False).lines for style, lines in kept.items()}
    sizes = {style: len(rest[style]) + len(held[style]) for style in kept}
    if min(sizes.values()) < least:
        listed = ", ".join(f"{style} has {count:,}" for style, count in sizes.items())
        raise TstError(f"Each style needs at least {least} different, usable texts: {listed}.")
    return rest, held


def _divide_pairs(pairs: list[Pair], is_private: bool) -> Division:
    """All the pairs of one source go to one split, and no held-out text stands in another."""
    groups = group_by_source(clean_pairs(pairs, set()).pairs)
    if len(groups) < MIN_SENTENCES_PER_STYLE:
        raise TstError(
            f"Pairs need at least {MIN_SENTENCES_PER_STYLE} different, usable sources, and there "
            f"are {len(groups)}."
        )
    # The fullest rows show the order of the columns.
    styles = list({style: 0 for pair in sorted(pairs, key=len, reverse=True) for style in pair})
    size = held_out_size(len(groups))
    shares = {"test": groups[:size], "dev": groups[size : 2 * size], "train": groups[2 * size :]}
    kept: dict[str, list[Pair]] = {}
    splits: Splits = {}
    held_texts: set[str] = set()
    held_sentences: set[str] = set()
    for split, share in shares.items():
        kept[split], counts = clean_pairs(ungroup(share), held_texts)
        if leaks := counts["leaks"]:
            _log.info(f"{split}: left out {leaks:,} pairs that share a text with a held-out one.")
        splits[split] = {
            style: clean(_sentences_of(texts), held_sentences, True).lines
            for style, texts in every_side(kept[split], styles).items()
        }
        _check_styles(split, splits[split])
        held_texts |= match_keys(pair.values() for pair in kept[split])
        held_sentences |= match_keys(splits[split].values())
    directions = _directions_of(shares["test"], styles)
    splits = {split: splits[split] for split in ("train", "dev", "test")}
    return _division(splits, directions, {split: kept[split] for split in SPLITS}, is_private)


def _check_styles(split: str, sentences: dict[str, list[str]]) -> None:
    """Training needs every style in train and dev. The test set may do with two."""
    missing = [style for style, lines in sentences.items() if not lines]
    if len(sentences) - len(missing) < 2:
        raise TstError(f"No pair is left for {split}: too many share a text with a held-out one.")
    if missing and split != "test":
        raise TstError(
            f"No {missing[0]} text is left for {split}. Fill that column in more rows, with "
            "different texts, or leave it out."
        )


def _directions_of(groups: list[list[Pair]], styles: list[str]) -> list[Direction]:
    """A direction for each two styles that stand in one row. A source is tested once in each."""
    tested = {}
    for a, b in permutations(styles, 2):
        usable = ([pair for pair in group if a in pair and b in pair] for group in groups)
        if firsts := [pairs[0] for pairs in usable if pairs]:
            tested[a, b] = firsts
    size = max(1, _MAX_TEST_SENTENCES // len(tested))
    return [
        Direction(a, b, [pair[a] for pair in pairs[:size]], [[pair[b] for pair in pairs[:size]]])
        for (a, b), pairs in tested.items()
    ]


def _division(
    splits: Splits, directions: list[Direction], pairs: dict[str, list[Pair]], is_private: bool
) -> Division:
    counts = {name: {s: len(x) for s, x in split.items()} for name, split in splits.items()}
    for name, sizes in counts.items():
        _log.info(f"{name}: {', '.join(f'{size:,} {style}' for style, size in sizes.items())}")
    benchmark = Benchmark(directions, set(splits["train"]) == set(SENTIMENTS), False, is_private)
    return Division({split: splits[split] for split in SPLITS}, pairs, benchmark, counts)


def _sentences_of(texts: Iterable[str]) -> list[str]:
    """The texts' sentences, spaced alike however a style was collected. Tokenising removes case."""
    spaced = (usual_spacing(repair(text)) for text in texts)
    return [text[one[0].start : one[-1].end] for text in spaced for one in split_sentences(text)]
