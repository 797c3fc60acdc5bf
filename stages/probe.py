"""Vary one method's strength on dev, and project its vectors."""

from stages.stage import Stage, run
from tst.analysis.settings import ProbeSettings, Sweep
from tst.corpus.catalog import find_dataset
from tst.evaluation.fasttext_judge import FastTextJudge
from tst.evaluation.scoring import Scorer
from tst.storage.model_folder import read_model
from tst.workflow.probe import probe


def main(stage: Stage) -> None:
    model, judge = stage.models / stage.method, FastTextJudge(stage.models / "fasttext-judge")
    probe(
        model,
        stage.artefacts,
        Scorer(judge, None, find_dataset(stage.dataset).sentiment),
        stage.profile(ProbeSettings, "probe"),
        Sweep.parse(stage.profile(dict, stage.method, "sweep"), f"{stage.method}.sweep"),
        stage.seed,
        out=stage.data / "probes" / stage.method,
    )
    record = stage.data / "runs" / f"probe.{stage.method}.json"
    stage.record(record, transfer=read_model(model).settings["transfer"])


if __name__ == "__main__":
    run(main)
