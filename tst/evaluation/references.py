"""Picks among people's references. A blank one is none: its author skipped the sentence."""

from collections.abc import Sequence


def written_references(references: Sequence[Sequence[str]]) -> list[list[str]]:
    """Return each sentence's references that are not blank, given (reference set, sentence)."""
    return [[line for line in lines if line.strip()] for lines in zip(*references, strict=True)]


def close_gaps(references: Sequence[Sequence[str]]) -> list[list[str]]:
    """Return as many reference sets, with each sentence's blanks moved to the last ones."""
    padded = [x + [""] * (len(references) - len(x)) for x in written_references(references)]
    return [[lines[number] for lines in padded] for number in range(len(references))]
