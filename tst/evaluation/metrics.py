"""Defines every metric by its statistics per sentence, and scores a system's rewrites."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from importlib.metadata import version
from typing import NamedTuple

import numpy as np

from tst.evaluation import joint, vader
from tst.evaluation.bleu import bleu_from, bleu_statistics, sentence_bleu_from
from tst.evaluation.forms import split_form
from tst.evaluation.gleu import gleu_from, gleu_statistics, sentence_gleu_from
from tst.evaluation.judges import Judges
from tst.evaluation.references import close_gaps, written_references
from tst.evaluation.rewrites import Pooled, Rewrites, Statistics
from tst.evaluation.settings import FASTTEXT, FLUENCY, STYLE, is_needed

# The metrics that load no neural network.
LIGHT_METRICS = ("accuracy", "vader", "self_bleu", "ref_bleu", "gleu", "unchanged")
# Reasons for leaving a metric out, as the user is told them.
_REFERENCES, _DATA = "needs references", "needs --data to train its judge"


class Metric(NamedTuple):
    """How one metric is measured per sentence, summed up, and described in a signature."""

    measure: Callable[[Pooled, Judges], Statistics]
    # From the statistics' sums. NaN where it is undefined.
    aggregate: Callable[[Statistics], float]
    describe: Callable[[Judges], str]
    applies: Callable[[Judges], bool] = lambda _: True
    # Why it may not apply.
    needs: str = "needs a word of output"
    needs_references: bool = False
    # Whether it saves work to be given every system's outputs at once.
    shares_work: bool = False
    # From one sentence's statistics, where `aggregate` would be too harsh on so few.
    smoothed: Callable[[Statistics], float] | None = None


def _counted(values: Iterable[float]) -> Statistics:
    return np.array([[value, 1] for value in values], dtype=float)


def _percentage(totals: Statistics) -> float:
    return float(100 * totals[0] / totals[1]) if totals[1] else math.nan


def _perplexity(totals: Statistics) -> float:
    return math.exp(totals[0] / totals[1]) if totals[1] else math.nan


def _is_unchanged(source: str, output: str) -> bool:
    return split_form(source) == split_form(output)


def _describe_style_judge(judges: Judges) -> str:
    is_trained = is_needed(STYLE, judges.settings, judges.sentiment)
    return judges.describe_training(STYLE) if is_trained else f"model:{judges.style.signature}"


def _describe_bleu(against: str) -> str:
    return f"form:split|sacrebleu:{version('sacrebleu')}|tok:none|smooth:none|against:{against}"


METRICS = {
    "accuracy": Metric(
        lambda x, judges: _counted(judges.fasttext.successes(x.outputs, x.targets)),
        _percentage,
        lambda judges: (
            f"form:split|fasttext:{version('fasttext-community')}|"
            f"{judges.describe_training(FASTTEXT)}"
        ),
        applies=lambda judges: judges.trained is not None,
        needs=_DATA,
    ),
    "neural_accuracy": Metric(
        lambda x, judges: _counted(judges.style.successes(x.outputs, x.targets)),
        _percentage,
        lambda judges: f"form:natural|{_describe_style_judge(judges)}",
        applies=lambda judges: judges.can_judge_style,
        needs=_DATA,
    ),
    "vader": Metric(
        lambda x, _: _counted(
            vader.vader_successes(list(map(vader.vader_form, x.outputs)), x.targets)
        ),
        _percentage,
        lambda _: (
            f"form:natural+emoticons|vader:{version('vaderSentiment')}|threshold:{vader.THRESHOLD}"
        ),
        applies=lambda judges: judges.sentiment,
        needs="needs the styles negative and positive",
    ),
    "self_bleu": Metric(
        lambda x, _: bleu_statistics(x.outputs, [x.sources]),
        bleu_from,
        lambda _: _describe_bleu("source"),
        smoothed=sentence_bleu_from,
    ),
    "ref_bleu": Metric(
        lambda x, _: bleu_statistics(x.outputs, x.references),
        bleu_from,
        lambda _: _describe_bleu("all-references|blank:skipped"),
        needs=_REFERENCES,
        needs_references=True,
        smoothed=sentence_bleu_from,
    ),
    "gleu": Metric(
        lambda x, _: gleu_statistics(x.sources, x.outputs, close_gaps(x.references)[0]),
        gleu_from,
        lambda _: "form:split|definition:2016|against:first-reference|blank:skipped",
        needs=_REFERENCES,
        needs_references=True,
        smoothed=sentence_gleu_from,
    ),
    "similarity": Metric(
        lambda x, judges: _counted(judges.similarity.cosines(x.sources, x.outputs)),
        _percentage,
        lambda judges: (
            f"form:natural|model:{judges.similarity.signature}|pooling:mean|long:passages"
        ),
    ),
    "perplexity": Metric(
        lambda x, judges: judges.fluency.statistics(x.outputs),
        _perplexity,
        lambda judges: f"form:natural|model:{judges.fluency.signature}",
        shares_work=True,
    ),
    "corpus_perplexity": Metric(
        lambda x, judges: judges.corpus_fluency.statistics(x.outputs),
        _perplexity,
        lambda judges: f"form:natural|{judges.describe_training(FLUENCY)}",
        applies=lambda judges: bool(judges.trained and judges.settings.fluency_tuning),
        needs=_DATA,
        shares_work=True,
    ),
    "joint": Metric(
        lambda x, judges: _counted(joint.joint(x, judges)),
        _percentage,
        lambda judges: f"{joint.describe(judges)}|style-{_describe_style_judge(judges)}",
        applies=lambda judges: judges.can_judge_style,
        needs=_DATA,
    ),
    "unchanged": Metric(
        lambda x, _: _counted(map(_is_unchanged, x.sources, x.outputs)),
        _percentage,
        lambda _: "form:split",
    ),
}


class Scorer:
    """Scores rewrites by the chosen `metrics`, leaving out those that do not apply."""

    def __init__(self, judges: Judges, metrics: Collection[str] = METRICS) -> None:
        self.judges = judges
        self.metrics = [
            name for name in METRICS if name in metrics and METRICS[name].applies(judges)
        ]

    def measure(self, rewrites: Sequence[Rewrites]) -> dict[str, Statistics]:
        """Return each metric's statistics, as (sentence, statistic), with the directions pooled.

        A sentence that a metric leaves out has a row of zeros.
        """
        pooled = Pooled.of(rewrites)
        is_given = [
            bool(x.strip()) or not one.skips_blanks for one in rewrites for x in one.outputs
        ]
        has_reference = list(map(bool, written_references(pooled.references)))
        measured = {}
        for name in self.metrics:
            counts = has_reference if METRICS[name].needs_references else is_given
            if any(counts):
                statistics = METRICS[name].measure(pooled, self.judges)
                measured[name] = np.where(np.array(counts)[:, None], statistics, 0)
        return measured

    def read_ahead(self, systems: Iterable[Sequence[Rewrites]]) -> None:
        """Show all systems' outputs at once to the judges that read similar texts faster together.

        Their verdicts go into the cache, where `measure` finds them.
        """
        # The human row has fewer references than the rest.
        pooled = Pooled.of(
            [
                Rewrites(replace(one.direction, references=[]), one.outputs)
                for system in systems
                for one in system
            ]
        )
        for name in self.metrics:
            if METRICS[name].shares_work:
                METRICS[name].measure(pooled, self.judges)

    def score(self, rewrites: Sequence[Rewrites]) -> dict[str, float]:
        """Return each metric's score for one system, with the directions pooled."""
        return aggregate(self.measure(rewrites))


def aggregate(measured: Mapping[str, Statistics], rows: slice = slice(None)) -> dict[str, float]:
    """Return each metric's rounded score over the sentences in `rows`, unless it is undefined."""
    scores = {name: METRICS[name].aggregate(one[rows].sum(0)) for name, one in measured.items()}
    return {name: round(score, 2) for name, score in scores.items() if not math.isnan(score)}


def sentence_values(metric: str, statistics: Statistics) -> Statistics:
    """Return each sentence's own score on the table's scale, as (sentence,). NaN is undefined.

    BLEU and GLEU are smoothed. They and the perplexities do not average to the corpus's score.
    """
    score = METRICS[metric].smoothed or METRICS[metric].aggregate
    return np.array([score(row) if row.any() else math.nan for row in statistics])
