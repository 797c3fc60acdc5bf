"""G-GST with each retriever, on dev: python -m benchmarks.retrievers DATASET"""

import tempfile
from pathlib import Path
from typing import get_args

from stages.evaluate import open_judges
from stages.stage import Stage, run
from tst.analysis.settings import ProbeSettings
from tst.analysis.sweep import dev_directions
from tst.attributes.retrieval import build_index
from tst.attributes.settings import IndexSettings, Retriever
from tst.config import parse
from tst.evaluation.metrics import LIGHT_METRICS, Scorer
from tst.evaluation.rewrites import Rewrites
from tst.methods.gst.declaration import G_GST
from tst.methods.interface import TRAINED
from tst.methods.model import Model, package
from tst.report.tables import markdown_table
from tst.storage.model_folder import read_model


def main(stage: Stage) -> None:
    packaged, sample = stage.models / "g-gst", stage.profile(ProbeSettings, "probe")
    directions = dev_directions(stage.path("tokens"), sample, stage.seed)
    decoding = read_model(packaged).settings["transfer"] | {"attributes": {}}
    index_settings = read_model(packaged / "index").settings
    scorer = Scorer(open_judges(stage, stage.neural_judges), [*LIGHT_METRICS, "perplexity"])
    scores = {}
    for retriever in get_args(Retriever):
        settings = parse(IndexSettings, index_settings | {"retriever": retriever}, "index")
        with tempfile.TemporaryDirectory() as scratch:
            index, folder = Path(scratch, "index"), Path(scratch, "model")
            build_index(stage.path("contents"), settings, index)
            parts = {name: packaged / name for name in (TRAINED, *G_GST.parts)} | {"index": index}
            package(parts, parse(G_GST.transfer_settings, decoding, "transfer"), folder)
            model = Model(folder)
            scores[retriever] = scorer.score(
                [Rewrites(d, model.transfer(d.sentences, d.target, d.source)) for d in directions]
            )
    print(markdown_table(scores, "retriever"))
    stage.record(
        stage.metrics / "benchmarks" / "retrievers.json",
        sentences=sum(len(one.sentences) for one in directions),
        index=index_settings,
        transfer=decoding,
        scores=scores,
    )


if __name__ == "__main__":
    run(main)
