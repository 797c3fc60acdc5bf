"""Vary one method's strength on dev, and project its vectors."""

from stages.hardware import use_device
from stages.stage import Stage, run
from stages.traits import read_traits
from tst.analysis.settings import ProbeSettings, Sweep
from tst.evaluation.judges import Judges
from tst.evaluation.scoring import LIGHT_METRICS, Scorer
from tst.evaluation.settings import NeuralJudgeSettings
from tst.storage.model_folder import read_model
from tst.workflow.probe import probe


def main(stage: Stage) -> None:
    use_device(stage)
    model = stage.models / stage.method
    judges = Judges(NeuralJudgeSettings(), read_traits(stage).sentiment, stage.models.joinpath)
    probe(
        model,
        stage.artefacts,
        Scorer(judges, LIGHT_METRICS),
        stage.profile(ProbeSettings, "probe"),
        Sweep.parse(stage.profile(dict, stage.method, "sweep"), f"{stage.method}.sweep"),
        stage.seed,
        out=stage.data / "probes" / stage.method,
    )
    record = stage.data / "runs" / f"probe.{stage.method}.json"
    stage.record(record, transfer=read_model(model).settings["transfer"])


if __name__ == "__main__":
    run(main)
