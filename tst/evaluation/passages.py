"""Cuts long texts into passages, so that a judge reads all of a text and not only its start."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import accumulate

# A passage of this many characters fits every judge.
LONGEST = 400
# A word with the space after it. A very long one is taken in parts.
_WORD = re.compile(r"\S{1,40}\s*")
_SENTENCE_ENDS = (". ", "! ", "? ")


def passages(text: str) -> list[str]:
    """Return `text` in passages, cut between sentences where it can be."""
    return [passage for passage, _ in paired_passages(text, "")]


def paired_passages(source: str, output: str) -> list[tuple[str, str]]:
    """Return each passage of `source` with the passage of `output` that answers it.

    Where one text has a stretch that the other lacks, the other's passage is empty.
    """
    if max(len(source), len(output)) <= LONGEST:
        return [(source, output)]
    texts = source, output
    last = (0, 0)
    cuts, sentence_end = [last], None
    for place in _matching_places(source, output):
        while max(place[0] - cuts[-1][0], place[1] - cuts[-1][1]) > LONGEST:
            cuts.append(sentence_end or last)
            sentence_end = None
        if any(
            end > before and text.endswith(_SENTENCE_ENDS, 0, end)
            for text, before, end in zip(texts, last, place, strict=True)
        ):
            sentence_end = place
        last = place
    return [
        (source[begin[0] : end[0]].strip(), output[begin[1] : end[1]].strip())
        for begin, end in zip(cuts, [*cuts[1:], last], strict=True)
    ]


def _matching_places(source: str, output: str) -> Iterator[tuple[int, int]]:
    """Walk through both texts a word at a time, keeping their shared words side by side."""
    before, after = _WORD.findall(source), _WORD.findall(output)
    source_ends, output_ends = (list(accumulate(map(len, x), initial=0)) for x in (before, after))
    matcher = SequenceMatcher(None, list(map(str.strip, before)), list(map(str.strip, after)))
    for _, i, i_end, j, j_end in matcher.get_opcodes():
        steps = max(i_end - i, j_end - j)
        for step in range(1, steps + 1):
            yield (
                source_ends[i + step * (i_end - i) // steps],
                output_ends[j + step * (j_end - j) // steps],
            )
