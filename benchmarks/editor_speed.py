"""The editor's speed beside B-GST's, on dev: python -m benchmarks.editor_speed DATASET"""

import time
from statistics import median
from typing import Any

import torch

from stages.stage import Stage, run
from tst.analysis.settings import ProbeSettings
from tst.analysis.sweep import dev_directions
from tst.methods.model import Model
from tst.report.tables import markdown_table
from tst.storage.model_folder import read_model

SAMPLE = ProbeSettings(sentences_per_style=200, min_words=7)
REPEATS = 3
RIVALS: dict[str, tuple[str, dict[str, Any]]] = {
    "b-gst": ("b-gst", {"beams": 5}),
    "editor": ("editor", {}),
}


def main(stage: Stage) -> None:
    directions = dev_directions(stage.path("tokens"), SAMPLE, stage.seed)
    sentences = sum(len(one.sentences) for one in directions)
    rates: dict[str, list[float]] = {name: [] for name in RIVALS}
    # In turn, so that a change in the machine's load falls on both.
    for _ in range(REPEATS):
        for name, (method, changes) in RIVALS.items():
            # Loaded anew, or caches would know the sentences.
            model = Model(stage.models / method, **changes)
            start = time.perf_counter()
            for one in directions:
                model.transfer(one.sentences, one.target, one.source)
            rates[name].append(sentences / (time.perf_counter() - start))
    scores = {
        name: {
            "sentences_per_second": round(median(found), 1),
            "ratio": round(median(found) / median(rates["b-gst"]), 2),
        }
        for name, found in rates.items()
    }
    print(markdown_table(scores, "method"))
    record = stage.metrics / "benchmarks" / "editor-speed.json"
    stage.record(
        record,
        sentences=sentences,
        threads=torch.get_num_threads(),
        b_gst_steps=read_model(stage.models / "b-gst").settings["train"]["steps"],
        scores=scores,
    )


if __name__ == "__main__":
    run(main)
