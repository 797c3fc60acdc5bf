"""Tags a sentence, fills the likeliest spans, and looks further only if that edit is poor."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from tst.attributes.classifier import StyleClassifier
from tst.config import parse
from tst.methods.editor.infiller import Infiller
from tst.methods.editor.meaning import Meanings
from tst.methods.editor.ranking import Ranking
from tst.methods.editor.search import Candidate, Searcher, better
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
        self.classifier = StyleClassifier.load(folder / "classifier")
        self._tagger = Tagger.load(trained / "tagger", self.classifier)
        infiller = Infiller.load(trained / "infiller", manifest.styles)
        counts = WordCounts(read_json(trained / "counts.json"))
        self._trained_searcher = Searcher(
            infiller,
            self.classifier,
            Meanings(self.classifier, counts, infiller.words),
            parse(Ranking, manifest.settings["ranking"], "ranking"),
            manifest.settings["longest_fill"],
        )
        self.configure(settings)

    def configure(self, settings: Editing) -> None:
        ranking = self._trained_searcher.ranking
        bolder = {
            name: settings.boldness * getattr(ranking, name)
            for name in ("style_weight", "context_weight")
        }
        self._settings = settings
        self._searcher = replace(self._trained_searcher, ranking=ranking.model_copy(update=bolder))

    def transfer(self, sentences: Sequence[Words], source: str | None, target: str) -> list[Words]:
        def rewrite(parts: Sequence[Words]) -> list[Words]:
            starts = range(0, len(parts), _SENTENCES_PER_BATCH)
            return [
                edit.words if edit else []
                for start in tqdm(starts, "editing", unit="batch", delay=5, disable=len(starts) < 2)
                for edit in self.edit(parts[start : start + _SENTENCES_PER_BATCH], target)
            ]

        return rewrite_in_parts(sentences, self._fits, rewrite)

    def edit(self, sentences: Sequence[Words], target: str) -> list[Candidate | None]:
        odds = self._tagger.place_odds(sentences, target)
        best: list[Candidate | None] = [None] * len(sentences)
        already_read = 0
        for effort in self._settings.efforts:
            unsettled = [
                i for i, one in enumerate(best) if not one or one.score < self._settings.good_score
            ]
            words, their_odds = [sentences[i] for i in unsettled], [odds[i] for i in unsettled]
            found = self._searcher.search(words, their_odds, target, effort, already_read)
            for i, candidate in zip(unsettled, found, strict=True):
                best[i] = better(best[i], candidate)
            already_read += effort.read
        return best

    def _fits(self, words: Words) -> bool:
        return (
            bool(words) and len(self.classifier.encode([words])[0].ids) < self.classifier.max_tokens
        )
