"""Groups pairs by their source, so that no source is shared between splits or between styles."""

from tst.corpus.benchmark import Pair
from tst.corpus.leaks import match_key, match_keys, rank


def group_by_source(pairs: list[Pair]) -> list[list[Pair]]:
    """Return the pairs in groups, in an order that looks random and depends on the texts alone.

    A pair's source is its first text. It joins every pair that has that text in that style, so
    rows that leave different styles blank can still be one group.
    """
    ordered = sorted(pairs, key=lambda pair: [rank(text) for text in pair.values()])
    cells = [[(style, match_key(text)) for style, text in pair.items()] for pair in ordered]
    leaders = {row[0]: row[0] for row in cells}

    def leader_of(source: tuple[str, str]) -> tuple[str, str]:
        while leaders[source] != source:
            leaders[source] = leaders[leaders[source]]
            source = leaders[source]
        return source

    for source, *rewrites in cells:
        for rewrite in rewrites:
            if rewrite in leaders:
                leaders[leader_of(rewrite)] = leader_of(source)
    groups: dict[tuple[str, str], list[Pair]] = {}
    for pair, row in zip(ordered, cells, strict=True):
        groups.setdefault(leader_of(row[0]), []).append(pair)
    return list(groups.values())


def ungroup(groups: list[list[Pair]]) -> list[Pair]:
    """Return the pairs of all the `groups`, in order."""
    return [pair for group in groups for pair in group]


def every_side(pairs: list[Pair], styles: list[str]) -> dict[str, list[str]]:
    """Return all the texts of `pairs`, by style."""
    return {style: [pair[style] for pair in pairs if style in pair] for style in sorted(styles)}


def one_side(pairs: list[Pair], styles: list[str]) -> dict[str, list[str]]:
    """Return half of the sources, and one rewrite of each of the others, by style.

    `styles` are the sources' and then the rewrites'. No text comes with a rewrite of it.
    """
    source, target = styles
    # A rewrite that changes no word says nothing of either style.
    groups = group_by_source([x for x in pairs if match_key(x[source]) != match_key(x[target])])
    given, rewritten = groups[::2], groups[1::2]
    # Two sources may share a rewrite, and one's rewrite may be another source.
    barred = match_keys([(x[source] for x in pairs), (x[target] for x in ungroup(given))])
    free = [[x[target] for x in group if match_key(x[target]) not in barred] for group in rewritten]
    texts = {source: [group[0][source] for group in given], target: [x[0] for x in free if x]}
    return dict(sorted(texts.items()))
