"""A trained editor."""

from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from tst.attributes.classifier import StyleClassifier
from tst.attributes.language_model import LanguageModel
from tst.methods.editor.infiller import Infiller
from tst.methods.editor.meaning import Meanings
from tst.methods.editor.proofreading import Proofreader
from tst.methods.editor.search import Searcher
from tst.methods.editor.tagger import Tagger
from tst.methods.editor.transfer_settings import Editing
from tst.methods.editor.word_counts import WordCounts
from tst.methods.interface import TRAINED
from tst.methods.parts import rewrite_in_parts
from tst.storage.files import read_json
from tst.storage.model_folder import read_model
from tst.text.tokens import Words

_SENTENCES_PER_BATCH = 1000


class Editor:
    def __init__(self, folder: Path, settings: Editing) -> None:
        trained = folder / TRAINED
        manifest = read_model(trained)
        self._styles, self._longest_fill = manifest.styles, manifest.settings["longest_fill"]
        self.classifier = StyleClassifier.load(folder / "classifier")
        self._tagger = Tagger.load(trained / "tagger", self.classifier)
        self._infiller = Infiller.load(trained / "infiller", manifest.styles)
        self._language = LanguageModel.load(folder / "language-model")
        counts = WordCounts(read_json(trained / "counts.json"))
        self._meanings = Meanings(self.classifier, counts, self._infiller.words)
        self.configure(settings)

    def configure(self, settings: Editing) -> None:
        self._efforts = settings.efforts
        ranking = settings.ranking.bolder(settings.boldness)
        reader = Proofreader(self._language, settings.proofreading.bolder(settings.boldness))
        self._searcher = Searcher(
            self._infiller, self._tagger, self._meanings, ranking, self._longest_fill, reader
        )

    def transfer(self, sentences: Sequence[Words], source: str | None, target: str) -> list[Words]:
        def rewrite(parts: Sequence[Words]) -> list[Words]:
            starts, style = range(0, len(parts), _SENTENCES_PER_BATCH), self._styles.index(target)
            batches = [parts[start : start + _SENTENCES_PER_BATCH] for start in starts]
            return [
                draft.words if draft else []
                for batch in tqdm(
                    batches, "editing", unit="batch", delay=5, disable=len(starts) < 2
                )
                for draft in self._searcher.search(batch, style, self._efforts)
            ]

        return rewrite_in_parts(sentences, self._fits, rewrite)

    def _fits(self, words: Words) -> bool:
        return (
            bool(words) and len(self.classifier.encode([words])[0].ids) < self.classifier.max_tokens
        )
