"""From words to a network's batches, and back."""

from collections.abc import Callable, Sequence
from pathlib import Path

from tst.methods.interface import TRAINED
from tst.methods.parts import rewrite_in_parts
from tst.methods.seq2seq.batch import Batch
from tst.methods.seq2seq.saving import load_vocabulary
from tst.methods.seq2seq.unknown_words import spell_out
from tst.storage.model_folder import read_model
from tst.text.tokens import Words
from tst.training.batches import batches_by_length
from tst.training.devices import choose_device

_WORDS_PER_BATCH = 2048


class WordRewriter:
    def __init__(self, folder: Path) -> None:
        manifest = read_model(folder / TRAINED)
        self.styles = manifest.styles
        self.vocabulary = load_vocabulary(folder / TRAINED)
        self._trained_with = {k: v for k, v in manifest.settings.items() if k != "seed"}
        self._longest_sentence: int = manifest.details["longest_sentence"]

    def fits(self, words: Words) -> bool:
        return 0 < len(words) <= self._longest_sentence

    def batch_of(self, sentences: Sequence[Words]) -> Batch:
        return Batch.of([self.vocabulary.encode(words) for words in sentences], choose_device())

    def _rewrite_with(
        self, decode: Callable[[list[Words]], list[list[int]]], sentences: Sequence[Words]
    ) -> list[Words]:
        def rewrite(parts: Sequence[Words]) -> list[Words]:
            rewrites = {}
            for numbers in batches_by_length([len(part) for part in parts], _WORDS_PER_BATCH):
                for number, ids in zip(numbers, decode([parts[i] for i in numbers]), strict=True):
                    rewrites[number] = spell_out(ids, parts[number], self.vocabulary)
            return [rewrites[number] for number in range(len(parts))]

        return rewrite_in_parts(sentences, self.fits, rewrite)
