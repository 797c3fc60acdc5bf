"""Puts the words that a network cannot spell back into its output."""

from difflib import SequenceMatcher

from tst.methods.seq2seq.vocabulary import UNKNOWN, Vocabulary
from tst.text.tokens import Words


def spell_out(output: list[int], source: Words, vocabulary: Vocabulary) -> Words:
    """Every unknown word of `source` comes out once, in order, where the alignment puts it."""
    source_ids = vocabulary.encode(source)
    unknown = [word for word, number in zip(source, source_ids, strict=True) if number == UNKNOWN]
    if output.count(UNKNOWN) != len(unknown):
        output = _realign(output, source_ids)
    waiting = iter(unknown)
    return [next(waiting) if number == UNKNOWN else vocabulary.word(number) for number in output]


def _realign(output: list[int], source: list[int]) -> list[int]:
    mended: list[int] = []
    for _, start, end, output_start, output_end in SequenceMatcher(
        a=source, b=output, autojunk=False
    ).get_opcodes():
        before, after = source[start:end], output[output_start:output_end]
        if len(before) == len(after):
            # Word for word: an unknown word takes its place back, and a stray one gives it up.
            pairs = zip(before, after, strict=True)
            mended += [old if UNKNOWN in (old, new) else new for old, new in pairs]
        else:
            span = [number for number in after if number != UNKNOWN]
            for offset, number in enumerate(before):
                if number == UNKNOWN:
                    span.insert(offset, UNKNOWN)
            mended += span
    return mended
