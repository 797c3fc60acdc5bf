"""Turns a dataset's scores and plot data into its table, pictures and page. Needs no model."""

from pathlib import Path

import pandas as pd

from stages.evaluate import read_rows
from stages.stage import Stage, run
from tst.analysis.outputs import (
    BIN_WIDTH,
    count_lengths,
    count_shifts,
    read_frame,
    take_examples,
    write_frame,
)
from tst.corpus.benchmark import PUBLISHED, read_traits
from tst.evaluation.outputs import Rows
from tst.evaluation.results import Results, read_results
from tst.evaluation.sentence_file import read_sentences
from tst.methods.registry import find_method
from tst.report.analysis_plots import (
    plot_latents,
    plot_lengths,
    plot_shifts,
    plot_strength,
    plot_words,
)
from tst.report.page import render_page
from tst.report.plots import plot_curves, plot_heads, plot_speed, plot_tradeoff, save_figure
from tst.report.tables import (
    as_markdown,
    headline_table,
    markdown_examples,
    markdown_table,
    without_test_against_copy,
    written_examples_note,
)
from tst.storage.files import atomic_folder, read_json, write_json, write_text
from tst.survey.good_column import plain_notes, with_good, write_readings
from tst.survey.readings import find_readings

_READINGS = Path("readings")


def main(stage: Stage, methods: list[str]) -> None:
    traits, results = read_traits(stage.path("traits")), read_results(stage.metrics)
    corpus = f"{stage.dataset} (synthetic)" if traits.synthetic else stage.dataset
    rows = read_rows(stage, methods)
    results.sentences = read_sentences(stage.data / "sentences.csv", rows)
    readings = find_readings(rows, _READINGS / stage.dataset)
    write_readings(stage.metrics, readings, results)
    results.notes += written_examples_note(stage.metrics, methods)
    shown = with_good(results, readings)
    _write_table(shown, corpus, traits.synthetic, stage.metrics / "table.md")
    write_times(stage.metrics)
    _draw_plots(results, corpus, stage.plots)
    speed = plot_speed(results, _rates(rows, methods, stage.metrics), corpus)
    _draw_analyses(rows, methods, corpus, traits.sentiment, stage.may_show_text, stage.plots)
    save_figure(speed, stage.plots / "analyses" / "speed.png")

    title = corpus.replace("(synthetic)", "(synthetic: a health check, never a result)")
    pictures = [*sorted(stage.plots.glob("*.png")), *sorted(stage.plots.glob("analyses/*.png"))]
    write_text(stage.data / "report.html", render_page(title, shown, rows, pictures))
    notes = "".join(f"{note}\n" for note in results.notes)
    print(headline_table(shown, corpus) + notes + plain_notes(readings))
    print(f"The report is {stage.data / 'report.html'}")


def write_times(metrics: Path) -> None:
    """Sum up the run records in times.json, from which the next run's time is forecast."""
    records = {path.stem: read_json(path) for path in sorted(metrics.glob("runs/*.json"))}
    profiles = {one["params"]["profile"] for one in records.values() if "profile" in one["params"]}
    records["evaluate"] = read_json(metrics / "scoring.json")
    times = {
        "profiles": sorted(profiles),
        "hardware": next(iter(records.values()))["hardware"],
        "minutes": {name: one["minutes"] for name, one in records.items()},
    }
    write_json(metrics / "times.json", times)


def _rates(rows: Rows, methods: list[str], metrics: Path) -> dict[str, float]:
    """Test sentences a second, by the run records. Copying takes no time but Python's start."""
    count = sum(len(one.outputs) for one in rows["copy"])
    records = {
        name: metrics / "runs" / f"transfer.{name}.json" for name in methods if name != "copy"
    }
    return {
        name: count / max(0.1, 60 * read_json(path)["minutes"]) for name, path in records.items()
    }


def _write_table(results: Results, corpus: str, is_synthetic: bool, out: Path) -> None:
    sections = [f"# {corpus}\n"]
    if is_synthetic:
        sections.append("These scores are a health check, never a result.\n")
    sections.append(as_markdown(without_test_against_copy(results)))
    for direction in results.directions["copy"]:
        rows = {system: scores[direction] for system, scores in results.directions.items()}
        sections += [f"## {direction}\n", markdown_table(rows)]
    write_text(out, "\n".join(sections))


def _draw_plots(results: Results, corpus: str, plots: Path) -> None:
    files = {name: plots / "curves" / f"{name}.csv" for name in ("delete-transformer", *results)}
    curves = {name: pd.read_csv(path) for name, path in files.items() if path.exists()}
    save_figure(plot_curves(curves, corpus), plots / "training.png")
    save_figure(plot_heads(pd.read_csv(plots / "heads.csv"), corpus), plots / "heads.png")
    save_figure(plot_tradeoff(results, corpus), plots / "accuracy-content.png")


def _draw_analyses(
    every: Rows, methods: list[str], corpus: str, is_sentiment: bool, shows_text: bool, plots: Path
) -> None:
    rows = {name: one for name, one in every.items() if not name.startswith(PUBLISHED)}
    if len(rows) > 1:
        del rows["copy"]
    with atomic_folder(plots / "analyses") as folder:
        # References and the baselines' outputs are corpus text, which stays out of git.
        learned = {name: rows[name] for name in methods if not find_method(name).is_baseline}
        if shows_text:
            examples = markdown_examples(take_examples(learned), f"Rewrites: {corpus}, test")
            write_text(folder / "examples.md", examples)
        counts, summary = count_lengths(rows)
        write_frame(folder / "lengths.csv", counts)
        write_frame(folder / "length-correlations.csv", summary)
        save_figure(plot_lengths(counts, summary, f"{corpus}, test"), folder / "lengths.png")
        if is_sentiment:
            shifts = count_shifts(rows)
            write_frame(folder / "vader-shift.csv", shifts)
            figure = plot_shifts(shifts, BIN_WIDTH, f"{corpus}, test")
            save_figure(figure, folder / "vader-shift.png")

        probes = {name: plots / "probes" / name for name in methods}
        probes = {name: path for name, path in probes.items() if path.is_dir()}
        sweeps = {name: read_frame(path / "sweep.csv", "name") for name, path in probes.items()}
        if sweeps:
            save_figure(plot_strength(sweeps, f"{corpus}, dev"), folder / "strength.png")
        for name, path in probes.items():
            _draw_probe(name, path, corpus, folder)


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


if __name__ == "__main__":
    run(main, "report")
