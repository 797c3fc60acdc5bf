"""Scores, plots and files of rewrites to the HTML page."""

from pathlib import Path

from tst.corpus.benchmark import read_benchmark
from tst.evaluation.outputs import between_copy_and_reference, read_systems
from tst.evaluation.results import read_results
from tst.report.page import render_page
from tst.storage.files import write_text


def write_page(
    dataset: str, systems: dict[str, Path], test: Path, metrics: Path, plots: Path, out: Path
) -> None:
    benchmark = read_benchmark(test)
    corpus = (
        f"{dataset} (synthetic: a health check, never a result)" if benchmark.synthetic else dataset
    )
    rows = between_copy_and_reference(read_systems(systems, benchmark), benchmark)
    pictures = [*sorted(plots.glob("*.png")), *sorted(plots.glob("analyses/*.png"))]
    write_text(out, render_page(corpus, read_results(metrics), rows, pictures))
    print(f"The report is {out}")
