"""Runs a trained network over sentences, and puts back the words that it cannot spell."""

from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from pathlib import Path

from tst.methods.interface import TRAINED
from tst.methods.seq2seq.network import UNKNOWN, Batch, Vocabulary, load_vocabulary
from tst.methods.words import WordRewriter, rewrite_in_parts
from tst.storage.model_folder import read_model
from tst.text.tokens import Words
from tst.training.batches import batches_by_length
from tst.training.devices import choose_device

_WORDS_PER_BATCH = 2048


class NetworkRewriter(WordRewriter):
    """The base of the rewriters whose network has a vocabulary of whole words."""

    def __init__(self, folder: Path) -> None:
        manifest = read_model(folder / TRAINED)
        self.styles = manifest.styles
        self.vocabulary = load_vocabulary(folder / TRAINED)
        self._trained_with = {k: v for k, v in manifest.settings.items() if k != "seed"}
        self._longest_sentence: int = manifest.details["longest_sentence"]

    def fits(self, words: Words) -> bool:
        """Tell whether a sentence is neither empty nor longer than nearly all in training."""
        return 0 < len(words) <= self._longest_sentence

    def batch_of(self, sentences: Sequence[Words]) -> Batch:
        """Return the sentences as a batch of word numbers, on the network's device."""
        return Batch.of([self.vocabulary.encode(words) for words in sentences], choose_device())

    def _rewrite_with(
        self, decode: Callable[[list[Words]], list[list[int]]], sentences: Sequence[Words]
    ) -> list[Words]:
        """`decode` is given batches of parts that fit, and returns their rewrites' numbers."""

        def rewrite(parts: Sequence[Words]) -> list[Words]:
            rewrites = {}
            for numbers in batches_by_length([len(part) for part in parts], _WORDS_PER_BATCH):
                for number, ids in zip(numbers, decode([parts[i] for i in numbers]), strict=True):
                    rewrites[number] = spell_out(ids, parts[number], self.vocabulary)
            return [rewrites[number] for number in range(len(parts))]

        return rewrite_in_parts(sentences, self.fits, rewrite)


def spell_out(output: list[int], source: Words, vocabulary: Vocabulary) -> Words:
    """Return the words that the numbers in `output` stand for.

    Every unknown word of `source` comes out once, in order, where the alignment puts it.
    """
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
