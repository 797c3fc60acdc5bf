"""The judges that are trained on the corpus, and the text that they see."""

from collections.abc import Callable

from tst.evaluation.settings import NeuralJudgeSettings

FASTTEXT, STYLE, FLUENCY = "fasttext-judge", "style-judge", "fluency-judge"
# Not the experiment's seed: runs that differ in it must face the same judges.
SEED = 0


def is_needed(kind: str, settings: NeuralJudgeSettings, sentiment: bool) -> bool:
    if kind == STYLE:
        return not (sentiment and settings.sentiment_model)
    return kind == FASTTEXT or settings.fluency_tuning is not None


def in_canonical_order(
    by_style: dict[str, list[str]], form: Callable[[str], str]
) -> dict[str, list[str]]:
    """Sorted by text alone, so that neither the styles' names nor any order can move a score."""
    formed = {style: sorted(map(form, lines)) for style, lines in by_style.items()}
    return dict(sorted(formed.items(), key=lambda item: item[1]))
