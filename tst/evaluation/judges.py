"""One corpus's judges. Each is imported, trained and loaded only when a metric asks for it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from tst.errors import TstError
from tst.evaluation.fasttext_judge import FastTextJudge
from tst.evaluation.judge_kinds import FASTTEXT, FLUENCY, STYLE, is_needed
from tst.evaluation.settings import NeuralJudgeSettings
from tst.evaluation.vader import SENTIMENTS
from tst.storage.model_folder import read_model

if TYPE_CHECKING:
    from tst.evaluation.perplexity import FluencyJudge
    from tst.evaluation.similarity import SimilarityJudge
    from tst.evaluation.style_judge import StyleJudge


@dataclass(frozen=True)
class Judges:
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
        from tst.evaluation.style_judge import StyleJudge

        if self.sentiment and self.settings.sentiment_model:
            return StyleJudge(self.settings.sentiment_model, list(SENTIMENTS))
        folder = self._folder(STYLE)
        return StyleJudge(folder / "network", read_model(folder, STYLE).styles)

    @cached_property
    def similarity(self) -> "SimilarityJudge":
        from tst.evaluation.similarity import SimilarityJudge

        return SimilarityJudge(self.settings.sentence_encoder)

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
        manifest = read_model(self._folder(kind), kind)
        settings = ",".join(f"{key}={value}" for key, value in manifest.settings.items())
        return f"trained:{settings}|data:{manifest.data_fingerprint[:12]}"

    def _folder(self, kind: str) -> Path:
        if self.trained is None:
            raise TstError(f"The {kind} needs texts to train on. Give --data.")
        return self.trained(kind)
