"""Values of `style_weight` on dev: python -m benchmarks.reranking DATASET METHOD

This chooses a setting, so it asks the Delete Transformer and none of the evaluation's judges.
"""

import math
from pkgutil import resolve_name
from statistics import fmean

from stages.stage import Stage, run
from tst.analysis.settings import ProbeSettings
from tst.analysis.sweep import dev_directions
from tst.config import resolve
from tst.evaluation.bleu import bleu_from, bleu_statistics
from tst.methods.gst.decoding import choose
from tst.methods.registry import find_method
from tst.report.tables import markdown_table
from tst.storage.model_folder import read_model

WEIGHTS = (0, 1, 3, 10, 30, 100, None)


def main(stage: Stage) -> None:
    method, folder = find_method(stage.method), stage.models / stage.method
    settings = resolve(method.transfer_settings, read_model(folder).settings, "transfer")
    rewriter = resolve_name(method.load)(folder, settings)
    sources, proposed = [], []
    sample = stage.profile(ProbeSettings, "probe")
    for one in dev_directions(stage.path("tokens"), sample, stage.seed):
        sources += one.sentences
        words = [line.split() for line in one.sentences]
        proposed += rewriter.propose(words, one.source, one.target)

    scores = {}
    for weight in WEIGHTS:
        chosen = [choose(candidates, weight) for candidates in proposed]
        accuracy = fmean(one.style_log_probability > math.log(0.5) for one in chosen)
        outputs = [" ".join(one.words) for one in chosen]
        scores["null" if weight is None else str(weight)] = {
            "transformer_accuracy": round(100 * accuracy, 2),
            "self_bleu": round(bleu_from(bleu_statistics(outputs, [sources]).sum(0)), 2),
        }
    print(markdown_table(scores, "style_weight"))
    record = stage.metrics / "benchmarks" / f"reranking.{stage.method}.json"
    stage.record(record, sentences=len(sources), transfer=settings.model_dump(), scores=scores)


if __name__ == "__main__":
    run(main)
