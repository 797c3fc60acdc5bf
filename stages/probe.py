"""Varies one method's strength on dev and projects its vectors, as data for the analyses."""

from typing import Any

from stages.stage import Stage, run
from tst.analysis.outputs import count_shifts, take_examples, write_frame
from tst.analysis.projections import project_latents, project_words
from tst.analysis.settings import ProbeSettings, Sweep
from tst.analysis.sweep import dev_directions, run_sweep, score_sweep
from tst.attributes.classifier import StyleClassifier
from tst.corpus.benchmark import read_traits
from tst.corpus.splits import read_tokenized_split
from tst.evaluation.judges import Judges
from tst.evaluation.metrics import LIGHT_METRICS, Scorer
from tst.evaluation.settings import NeuralJudgeSettings
from tst.methods.interface import EditsLatents, EmbedsStyles
from tst.methods.model import Model
from tst.storage.files import atomic_folder
from tst.training.hardware import Hardware, wanted_hardware


def main(
    stage: Stage, sample: ProbeSettings, sweep: dict[str, Any], seed: int, device: str
) -> None:
    wanted_hardware.set(Hardware().on(device))
    model = Model(stage.path(f"model.{stage.method}"))
    directions = dev_directions(stage.path(model.declaration.inputs[0]), sample, seed)
    directions = [one for one in directions if one.target in model.manifest.targets]
    rows = run_sweep(model, Sweep.parse(sweep, f"{stage.method}.sweep"), directions)

    is_sentiment = read_traits(stage.path("traits")).sentiment
    scorer = Scorer(Judges(NeuralJudgeSettings(), is_sentiment, stage.path), LIGHT_METRICS)
    frames = {"sweep": score_sweep(rows, scorer, StyleClassifier.load(stage.path("classifier")))}
    if sweep:
        frames["examples"] = take_examples(rows)
        if is_sentiment:
            frames["vader-shift"] = count_shifts(rows)
    if isinstance(model.rewriter, EmbedsStyles):
        train = read_tokenized_split(stage.path("tokens"), "train")
        frames["words"] = project_words(model.rewriter, train, seed)
    if isinstance(model.rewriter, EditsLatents):
        frames["latents"] = project_latents(model.rewriter, directions, seed)
    with atomic_folder(stage.data / "probes" / stage.method) as folder:
        for name, frame in frames.items():
            write_frame(folder / f"{name}.csv", frame)
    stage.record(stage.record_file(f"probe.{stage.method}"), transfer=model.settings.model_dump())


if __name__ == "__main__":
    run(main, "probe")
