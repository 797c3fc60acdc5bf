"""The editor's speed beside B-GST's, on dev: python -m benchmarks.editor_speed DATASET"""

import time
from statistics import median

import torch

from stages.stage import Stage, run
from tst.analysis.dev_set import dev_directions
from tst.analysis.settings import ProbeSettings
from tst.methods.model import Model
from tst.report.table import markdown_table

SAMPLE = ProbeSettings(sentences_per_style=200, min_words=7)
REPEATS = 3


def main(stage: Stage) -> None:
    directions = dev_directions(stage.artefacts["tokens"], SAMPLE, stage.seed)
    sentences = sum(len(one.sentences) for one in directions)
    rates: dict[str, list[float]] = {"b-gst": [], "editor": []}
    # In turn, so that a change in the machine's load falls on both.
    for _ in range(REPEATS):
        for name, found in rates.items():
            # Loaded anew, or caches would know the sentences.
            model = Model(stage.models / name, **({"beams": 5} if name == "b-gst" else {}))
            start = time.perf_counter()
            for one in directions:
                model.transfer(one.sentences, one.target, one.source)
            found.append(sentences / (time.perf_counter() - start))
    scores = {
        name: {
            "sentences_per_second": round(median(found), 1),
            "ratio": round(median(found) / median(rates["b-gst"]), 2),
        }
        for name, found in rates.items()
    }
    print(markdown_table(scores, "method"))
    record = stage.metrics / "benchmarks" / "editor-speed.json"
    stage.record(record, sentences=sentences, threads=torch.get_num_threads(), scores=scores)


if __name__ == "__main__":
    run(main)
