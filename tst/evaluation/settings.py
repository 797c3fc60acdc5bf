"""Says which judges score, and how they are trained. params.yaml repeats these defaults."""

from collections.abc import Callable

from pydantic import Field

from tst.config import Settings
from tst.training.schedule import FineTuning

# The kinds of judge that can be trained on a corpus.
FASTTEXT, STYLE, FLUENCY = "fasttext-judge", "style-judge", "fluency-judge"
# No setting, since `joint`'s probes fit this model alone.
READER = "cross-encoder/nli-deberta-v3-base"
# Not the experiment's seed: runs that differ in it must face the same judges.
SEED = 0


class FastTextSettings(Settings):
    """How the fastText judge is trained."""

    dimensions: int = Field(default=16, gt=0)
    word_ngrams: int = Field(default=2, gt=0)
    buckets: int = Field(default=200_000, gt=0)
    epochs: int = Field(default=5, gt=0)
    learning_rate: float = Field(default=0.5, gt=0)


def _tuning(model: str, steps: int, learning_rate: float) -> FineTuning:
    return FineTuning(
        model=model,
        max_tokens=70,
        dropout=0.0,
        freeze_embeddings=True,
        mixed_precision=True,
        steps=steps,
        batch_size=32,
        learning_rate=learning_rate,
        warmup=0.1,
        weight_decay=0.01,
        max_gradient_norm=1.0,
        validate_every=100,
        dev_sentences_per_style=200,
    )


class NeuralJudgeSettings(Settings):
    """Which pretrained models judge, and how those fitted to the corpus are fine-tuned."""

    # Null trains a style judge on a sentiment corpus too.
    sentiment_model: str | None = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
    sentence_encoder: str = "sentence-transformers/all-mpnet-base-v2"
    language_model: str = "openai-community/gpt2"
    # True makes `joint` ask these two models, and not its reader. Null does so if one of them has
    # been replaced, as for another language or a machine that is offline.
    light_joint: bool | None = None
    style_tuning: FineTuning = _tuning("distilbert/distilbert-base-uncased", 300, 6e-5)
    # Null leaves out corpus_perplexity.
    fluency_tuning: FineTuning | None = _tuning("openai-community/gpt2", 80, 2e-4)

    @property
    def has_light_joint(self) -> bool:
        if self.light_joint is not None:
            return self.light_joint
        ours = NeuralJudgeSettings()
        keys = ("sentence_encoder", "language_model")
        return any(getattr(self, key) != getattr(ours, key) for key in keys)

    def tunings(self) -> dict[str, tuple[str, FineTuning]]:
        """Return the key and the settings of each kind of judge that can be tuned."""
        keys = {STYLE: "style_tuning", FLUENCY: "fluency_tuning"}
        return {kind: (key, getattr(self, key)) for kind, key in keys.items() if getattr(self, key)}


def is_needed(kind: str, settings: NeuralJudgeSettings, sentiment: bool) -> bool:
    """Tell whether a judge of this `kind` must be trained on the corpus."""
    if kind == STYLE:
        return not (sentiment and settings.sentiment_model)
    return kind == FASTTEXT or settings.fluency_tuning is not None


def in_canonical_order(
    by_style: dict[str, list[str]], form: Callable[[str], str]
) -> dict[str, list[str]]:
    """Return the lines in `form`, with both the lines and the styles sorted by text alone.

    Then neither the styles' names nor any order can move a score.
    """
    formed = {style: sorted(map(form, lines)) for style, lines in by_style.items()}
    return dict(sorted(formed.items(), key=lambda item: item[1]))
