"""Style, content and fluency in one score per sentence, needing no reference."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from tst.evaluation.forms import split_form
from tst.evaluation.judges import Judges
from tst.evaluation.rewrites import Pooled, Statistics


class Parts(NamedTuple):
    # Each is (sentence,).
    style: Statistics  # log odds of the target style
    content: Statistics  # cosine with the source
    fluency: Statistics  # the source's loss per token, less the output's
    is_attempt: Statistics  # 0 for an empty or unchanged output


def measure_parts(rewrites: Pooled, judges: Judges) -> Parts:
    sources, outputs = rewrites.sources, rewrites.outputs
    (source_loss, source_tokens), (loss, tokens) = (
        judges.fluency.statistics(texts).T for texts in (sources, outputs)
    )
    pairs = zip(map(split_form, sources), map(split_form, outputs), strict=True)
    return Parts(
        style=judges.style.log_odds(outputs, rewrites.targets),
        content=judges.similarity.cosines(sources, outputs),
        fluency=source_loss / source_tokens.clip(1) - loss / tokens.clip(1),
        is_attempt=np.array([output not in ("", source) for source, output in pairs], dtype=float),
    )


def joint(parts: Parts) -> Statistics:
    return parts.is_attempt * expit(parts.style) * parts.content * expit(parts.fluency)


SIGNATURE = "product"
