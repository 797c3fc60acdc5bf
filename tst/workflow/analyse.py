"""Files of rewrites and the probes' data to the analyses. Needs no model."""

from pathlib import Path

from tst.analysis.examples import take_examples
from tst.analysis.lengths import count_lengths
from tst.analysis.shifts import BIN_WIDTH, count_shifts
from tst.corpus.benchmark import read_benchmark
from tst.evaluation.outputs import between_copy_and_reference, read_systems
from tst.methods.registry import find_method
from tst.report.examples import markdown_examples
from tst.report.figures import save_figure
from tst.report.lengths_plot import plot_lengths
from tst.report.projection_plots import plot_latents, plot_words
from tst.report.shifts_plot import plot_shifts
from tst.report.strength_plot import plot_strength
from tst.storage.files import atomic_folder, write_text
from tst.storage.frames import read_frame, write_frame


def analyse(dataset: str, systems: dict[str, Path], test: Path, probes: Path, out: Path) -> None:
    benchmark = read_benchmark(test)
    corpus = f"{dataset} (synthetic)" if benchmark.synthetic else dataset
    rows = between_copy_and_reference(read_systems(systems, benchmark), benchmark)
    if len(rows) > 1:
        del rows["copy"]
    with atomic_folder(out) as folder:
        # References and the baselines' outputs are corpus text, which stays out of git.
        learned = {name: rows[name] for name in systems if not find_method(name).is_baseline}
        if not benchmark.private:
            examples = markdown_examples(take_examples(learned), f"Rewrites: {corpus}, test")
            write_text(folder / "examples.md", examples)

        counts, summary = count_lengths(rows)
        write_frame(folder / "lengths.csv", counts)
        write_frame(folder / "length-correlations.csv", summary)
        save_figure(plot_lengths(counts, summary, f"{corpus}, test"), folder / "lengths.png")

        if benchmark.sentiment:
            shifts = count_shifts(rows)
            write_frame(folder / "vader-shift.csv", shifts)
            figure = plot_shifts(shifts, BIN_WIDTH, f"{corpus}, test")
            save_figure(figure, folder / "vader-shift.png")

        probed = [name for name in systems if (probes / name).is_dir()]
        sweeps = {name: read_frame(probes / name / "sweep.csv", "name") for name in probed}
        if sweeps:
            save_figure(plot_strength(sweeps, f"{corpus}, dev"), folder / "strength.png")
        for name in probed:
            _draw_probe(name, probes / name, corpus, folder)


def _draw_probe(method: str, probe: Path, corpus: str, out: Path) -> None:
    subject = f"{method} on {corpus}"
    if (path := probe / "examples.csv").exists():
        examples = read_frame(path, "name", "text")
        text = markdown_examples(examples, f"Rewrites by strength: {subject}, dev sample")
        write_text(out / f"examples.{method}.md", text)
    if (path := probe / "vader-shift.csv").exists():
        figure = plot_shifts(read_frame(path, "name"), BIN_WIDTH, f"{subject}, dev", method)
        save_figure(figure, out / f"vader-shift.{method}.png")
    if (path := probe / "words.csv").exists():
        figure = plot_words(read_frame(path, "text", "style"), subject)
        save_figure(figure, out / f"words.{method}.png")
    if (path := probe / "latents.csv").exists():
        figure = plot_latents(read_frame(path, "source", "target"), f"{subject}, dev")
        save_figure(figure, out / f"latents.{method}.png")
