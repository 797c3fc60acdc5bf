"""Dev rewrites to be read, drawn at random: python -m benchmarks.editor_sample DATASET"""

from stages.stage import Stage, run
from tst.analysis.settings import ProbeSettings
from tst.analysis.sweep import dev_directions
from tst.methods.model import Model

SAMPLE = ProbeSettings(sentences_per_style=50, min_words=1)


def main(stage: Stage) -> None:
    model = Model(stage.models / "editor")
    # Not the seed of any sample that was read while tuning.
    for one in dev_directions(stage.path("tokens"), SAMPLE, stage.seed + 3):
        rewrites = model.transfer(one.sentences, one.target, one.source)
        for source, rewrite in zip(one.sentences, rewrites, strict=True):
            print(one.target, source, rewrite, sep="\t")


if __name__ == "__main__":
    run(main)
