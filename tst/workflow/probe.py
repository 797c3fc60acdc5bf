"""A packaged model and dev sentences to the data of every analysis that needs the model."""

from pathlib import Path

from tst.analysis.dev_set import dev_directions
from tst.analysis.examples import take_examples
from tst.analysis.projections import project_latents, project_words
from tst.analysis.settings import ProbeSettings, Sweep
from tst.analysis.shifts import count_shifts
from tst.analysis.sweep import run_sweep, score_sweep
from tst.attributes.classifier import StyleClassifier
from tst.corpus.splits import read_tokenized_split
from tst.evaluation.scoring import Scorer
from tst.methods.interface import EditsLatents, EmbedsStyles
from tst.methods.model import Model
from tst.storage.files import atomic_folder
from tst.storage.frames import write_frame


def probe(
    model: Path,
    artefacts: dict[str, Path],
    scorer: Scorer,
    settings: ProbeSettings,
    sweep: Sweep,
    seed: int,
    out: Path,
) -> None:
    directions = dev_directions(artefacts["tokens"], settings, seed)
    rows = run_sweep(model, sweep, directions)
    frames = {"sweep": score_sweep(rows, scorer, StyleClassifier.load(artefacts["classifier"]))}
    if sweep.changes:
        frames["examples"] = take_examples(rows)
        if scorer.judges.sentiment:
            frames["vader-shift"] = count_shifts(rows)
    rewriter = Model(model).rewriter
    if isinstance(rewriter, EmbedsStyles):
        train = read_tokenized_split(artefacts["tokens"], "train")
        frames["words"] = project_words(rewriter, train, seed)
    if isinstance(rewriter, EditsLatents):
        frames["latents"] = project_latents(rewriter, directions, seed)
    with atomic_folder(out) as folder:
        for name, frame in frames.items():
            write_frame(folder / f"{name}.csv", frame)
