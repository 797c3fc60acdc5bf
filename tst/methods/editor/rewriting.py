"""A trained editor."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from tqdm import tqdm

from tst.attributes.classifier import StyleClassifier
from tst.attributes.language_model import LanguageModel
from tst.methods.editor.infiller import Infiller
from tst.methods.editor.meaning import Meanings
from tst.methods.editor.prefix_reader import PrefixReader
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
from tst.training.eight_bit import use_eight_bits

_SENTENCES_PER_BATCH = 1000


class Editor:
    def __init__(self, folder: Path, settings: Editing) -> None:
        self._manifest = read_model(folder / TRAINED)
        self._styles = self._manifest.styles
        self.classifier = StyleClassifier.load(folder / "classifier")
        self._networks = cache(partial(_load_networks, folder, self.classifier))
        _, infiller, _ = self._networks(settings.eight_bit)
        counts = WordCounts(read_json(folder / TRAINED / "counts.json"))
        self._meanings = Meanings(self.classifier, counts, infiller.words)
        self.configure(settings)

    def configure(self, settings: Editing) -> None:
        tagger, infiller, language = self._networks(settings.eight_bit)
        self._efforts = settings.efforts
        self._searcher = Searcher(
            infiller,
            tagger,
            self._meanings,
            settings.ranking.bolder(settings.boldness),
            self._manifest.settings["longest_fill"],
            Proofreader(language, settings.proofreading.bolder(settings.boldness)),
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


def _load_networks(
    folder: Path, classifier: StyleClassifier, eight_bit: bool
) -> tuple[Tagger, Infiller, PrefixReader]:
    networks = (
        Tagger.load(folder / TRAINED / "tagger", classifier),
        Infiller.load(folder / TRAINED / "infiller", classifier.styles),
        PrefixReader(LanguageModel.load(folder / "language-model")),
    )
    for network in networks if eight_bit else ():
        use_eight_bits(network)
    return networks
