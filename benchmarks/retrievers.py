"""G-GST with each retriever, on dev: python -m benchmarks.retrievers DATASET"""

import tempfile
from pathlib import Path

from stages.judges import open_judges
from stages.stage import Stage, run
from tst.analysis.dev_set import dev_directions
from tst.analysis.settings import ProbeSettings
from tst.attributes.retrieval.index import ENCODERS
from tst.attributes.retrieval.settings import IndexSettings
from tst.config import parse
from tst.evaluation.rewrites import Rewrites
from tst.evaluation.scoring import LIGHT_METRICS, Scorer
from tst.methods.interface import TRAINED
from tst.methods.model import Model
from tst.report.table import markdown_table
from tst.storage.model_folder import read_model
from tst.workflow.index import build_index
from tst.workflow.package import package


def main(stage: Stage) -> None:
    packaged, sample = stage.models / "g-gst", stage.profile(ProbeSettings, "probe")
    directions = dev_directions(stage.artefacts["tokens"], sample, stage.seed)
    decoding = read_model(packaged).settings["transfer"] | {"attributes": {}}
    index_settings = read_model(packaged / "index").settings
    scorer = Scorer(open_judges(stage), [*LIGHT_METRICS, "perplexity"])
    scores = {}
    for retriever in ENCODERS:
        settings = parse(IndexSettings, index_settings | {"retriever": retriever}, "index")
        with tempfile.TemporaryDirectory() as scratch:
            index, folder = Path(scratch, "index"), Path(scratch, "model")
            build_index(stage.artefacts["contents"], settings, index)
            package(packaged / TRAINED, stage.artefacts | {"index": index}, decoding, folder)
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
