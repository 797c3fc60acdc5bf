"""Every metric that applies to one system's rewrites."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING

from tst.corpus.benchmark import Direction
from tst.errors import TstError
from tst.evaluation.bleu import bleu
from tst.evaluation.fasttext_judge import FastTextJudge
from tst.evaluation.forms import natural_form, split_form
from tst.evaluation.gleu import gleu
from tst.evaluation.vader import vader_successes

if TYPE_CHECKING:
    from tst.evaluation.perplexity import FluencyJudge


@dataclass(frozen=True)
class Rewrites:
    direction: Direction
    outputs: list[str]


@dataclass(frozen=True)
class Scorer:
    style_judge: FastTextJudge
    fluency_judge: "FluencyJudge | None"
    sentiment: bool

    def score(self, rewrites: Sequence[Rewrites]) -> dict[str, float]:
        """Pool the directions into one corpus. A metric that does not apply is absent."""
        for one in rewrites:
            if len(one.outputs) != len(one.direction.sentences):
                raise TstError(
                    f"{one.direction.name} has {len(one.outputs)} outputs "
                    f"for {len(one.direction.sentences)} sentences."
                )
        sources = [line for one in rewrites for line in one.direction.sentences]
        outputs = [line for one in rewrites for line in one.outputs]
        targets = [one.direction.target for one in rewrites for _ in one.outputs]
        reference_sets = zip(*(one.direction.references for one in rewrites), strict=True)
        references = [[line for lines in parts for line in lines] for parts in reference_sets]

        scores = {"accuracy": 100 * fmean(self.style_judge.successes(outputs, targets))}
        if self.sentiment:
            natural = [natural_form(output) for output in outputs]
            scores["vader"] = 100 * fmean(vader_successes(natural, targets))
        scores["self_bleu"] = bleu(outputs, [sources])
        if references:
            scores["ref_bleu"] = bleu(outputs, references)
            scores["gleu"] = gleu(sources, outputs, references[0])
        if self.fluency_judge and (perplexity := self.fluency_judge.perplexity(outputs)):
            scores["perplexity"] = perplexity
        pairs = zip(sources, outputs, strict=True)
        scores["unchanged"] = 100 * fmean(split_form(a) == split_form(b) for a, b in pairs)
        return {metric: round(value, 2) for metric, value in scores.items()}
