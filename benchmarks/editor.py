"""The editor without each of its parts, on dev: python -m benchmarks.editor DATASET

One trained model serves every row. The judges report here, and choose nothing.
"""

from typing import Any

from stages.evaluate import open_judges
from stages.stage import Stage, run
from tst.analysis.settings import ProbeSettings
from tst.analysis.sweep import dev_directions
from tst.evaluation.metrics import Scorer
from tst.evaluation.rewrites import Rewrites
from tst.methods.model import Model
from tst.report.tables import markdown_table

SAMPLE = ProbeSettings(sentences_per_style=200, min_words=7)
METRICS = ["accuracy", "neural_accuracy", "self_bleu", "similarity", "perplexity", "joint"]
WITHOUT = {
    "no proofreading": ("proofreading", ["fluency_weight", "clash_weight"]),
    "no check by the tagger": ("ranking", ["style_weight", "leftover_weight"]),
    "no worth of words": ("ranking", ["content_weight", "word_cost"]),
    "no reward for leaning": ("ranking", ["lean_weight"]),
}


def variants(packaged: Model) -> dict[str, dict[str, Any]]:
    own, searching = packaged.settings.model_dump(), packaged.manifest.settings["train"]
    return {
        "editor": {},
        "first effort only": {"efforts": own["efforts"][:1]},
        "training's wider efforts": {"efforts": searching["efforts"]},
    } | {
        name: {block: own[block] | dict.fromkeys(keys, 0)}
        for name, (block, keys) in WITHOUT.items()
    }


def main(stage: Stage) -> None:
    folder = stage.models / "editor"
    directions = dev_directions(stage.path("tokens"), SAMPLE, stage.seed)
    packaged, scorer, scores = (
        Model(folder),
        Scorer(open_judges(stage, stage.neural_judges), METRICS),
        {},
    )
    for name, changes in variants(packaged).items():
        model = Model(folder, **changes)
        scores[name] = scorer.score(
            [Rewrites(d, model.transfer(d.sentences, d.target, d.source)) for d in directions]
        )
    print(markdown_table(scores, "variant"))
    stage.record(
        stage.metrics / "benchmarks" / "editor.json",
        sentences=sum(len(one.sentences) for one in directions),
        transfer=packaged.settings.model_dump(),
        scores=scores,
    )


if __name__ == "__main__":
    run(main)
