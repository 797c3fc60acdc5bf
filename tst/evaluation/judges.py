"""Provides one corpus's judges. Each is imported, trained and loaded only when a metric asks."""

import logging
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from tst.corpus.benchmark import SENTIMENTS
from tst.corpus.splits import Splits, write_split
from tst.errors import TstError
from tst.evaluation.fasttext_judge import FastTextJudge, train_judge
from tst.evaluation.settings import (
    FASTTEXT,
    FLUENCY,
    READER,
    STYLE,
    FastTextSettings,
    NeuralJudgeSettings,
    is_needed,
)
from tst.storage.cache import cache_folder
from tst.storage.digests import digest_code, digest_value
from tst.storage.model_folder import read_model
from tst.training.budget import JUDGE, Budget

if TYPE_CHECKING:
    from tst.evaluation.neural_judges import SimilarityJudge, StyleJudge
    from tst.evaluation.perplexity import FluencyJudge
    from tst.evaluation.reader import ReaderJudge

_TRAINERS = ("tst.evaluation.fasttext_judge", "tst.evaluation.tuning")
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Judges:
    """The models that score one corpus. `sentiment` says that its styles are the sentiments."""

    settings: NeuralJudgeSettings
    sentiment: bool
    # From a kind of trained judge to its folder. None when there is nothing to train on.
    trained: Callable[[str], Path] | None

    @property
    def can_judge_style(self) -> bool:
        return self.trained is not None or not is_needed(STYLE, self.settings, self.sentiment)

    @cached_property
    def fasttext(self) -> FastTextJudge:
        return FastTextJudge(self._folder(FASTTEXT))

    @cached_property
    def style(self) -> "StyleJudge":
        from tst.evaluation.neural_judges import StyleJudge

        if self.sentiment and self.settings.sentiment_model:
            return StyleJudge(self.settings.sentiment_model, list(SENTIMENTS))
        folder = self._folder(STYLE)
        return StyleJudge(folder / "network", read_model(folder, STYLE).styles)

    @cached_property
    def similarity(self) -> "SimilarityJudge":
        from tst.evaluation.neural_judges import SimilarityJudge

        return SimilarityJudge(self.settings.sentence_encoder)

    @cached_property
    def reader(self) -> "ReaderJudge":
        from tst.evaluation.reader import ReaderJudge

        return ReaderJudge(READER)

    @cached_property
    def fluency(self) -> "FluencyJudge":
        from tst.evaluation.perplexity import FluencyJudge

        return FluencyJudge(self.settings.language_model)

    @cached_property
    def corpus_fluency(self) -> "FluencyJudge":
        from tst.evaluation.perplexity import FluencyJudge

        folder = self._folder(FLUENCY)
        read_model(folder, FLUENCY)
        return FluencyJudge(folder / "network")

    def describe_training(self, kind: str) -> str:
        """Return the settings and the data's hash of a trained judge, for a score's signature."""
        manifest = read_model(self._folder(kind), kind)
        settings = ",".join(f"{key}={value}" for key, value in manifest.settings.items())
        return f"trained:{settings}|data:{manifest.data_fingerprint[:12]}"

    def _folder(self, kind: str) -> Path:
        if self.trained is None:
            raise TstError(f"The {kind} needs texts to train on. Give --data.")
        return self.trained(kind)


def cached_trainer(
    get_splits: Callable[[], Splits], settings: NeuralJudgeSettings
) -> Callable[[str], Path]:
    """Return a function from a kind of judge to its folder in the cache, for `Judges.trained`.

    It trains the judge if the cache has none for these splits, these settings and this code.
    """
    get_splits = cache(get_splits)

    @cache
    def trained(kind: str) -> Path:
        key = digest_value([get_splits(), settings.model_dump(), digest_code(*_TRAINERS)])
        out = cache_folder() / "judges" / f"{kind}-{key[:16]}"
        if not out.exists():
            with tempfile.TemporaryDirectory() as text:
                for split, by_style in get_splits().items():
                    write_split(Path(text), split, by_style)
                _log.info(f"Training the {kind}, once, into {out}")
                _train(kind, Path(text), settings, out)
        return out

    return trained


def _train(kind: str, text: Path, settings: NeuralJudgeSettings, out: Path) -> None:
    if kind == FASTTEXT:
        train_judge(text, FastTextSettings(), out)
    else:
        from tst.evaluation.tuning import tune_judge

        key, tuning = settings.tunings()[kind]
        budget = Budget(tuning, ("steps",), JUDGE, f"judges.neural.{key}.steps")
        tune_judge(kind, text, budget, cache_folder() / "checkpoints", out)
