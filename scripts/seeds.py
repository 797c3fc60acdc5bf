"""Runs methods with several seeds, and prints the mean and standard deviation of each score."""

import argparse
import sys
from contextlib import redirect_stdout
from statistics import fmean, stdev

from stages.evaluate import open_judges
from stages.stage import PARAMS, Stage, plain_errors
from tst.config import read_yaml
from tst.corpus.benchmark import read_benchmark
from tst.errors import TstError
from tst.evaluation.metrics import Scorer
from tst.evaluation.outputs import read_systems
from tst.evaluation.results import columns_of
from tst.report.tables import Scores, latex_cells, markdown_cells
from tst.training.hardware import limit_kernel_caches, using
from tst.workflow.building import make
from tst.workflow.checks import check_params
from tst.workflow.params import Key, Params
from tst.workflow.workspace import Workspace

_LAYOUTS = {"markdown": (markdown_cells, " ±"), "latex": (latex_cells, r" $\pm$ ")}


def run_seeds(
    dataset: str, profile: str, methods: list[str], seeds: list[int]
) -> dict[int, Scores]:
    """Return and record each seed's scores. What is up to date is not made again.

    Each seed has a folder of its own, so the pipeline's models and params.yaml stay as they are.
    """
    if len(set(seeds)) < max(2, len(seeds)):
        raise TstError("Name two or more different seeds, such as SEEDS=0,1,2.")
    file = read_yaml(PARAMS)
    given: dict[Key, object] = {
        ("datasets",): [dataset or Params(file).get(list[str], "datasets")[0]],
        ("profile",): profile,
        ("methods",): methods,
    }
    changes = {key: value for key, value in given.items() if value}
    every = {seed: Params(file, changes | {("seed",): seed}) for seed in seeds}
    for params in every.values():
        check_params(params)
    stage = Stage(every[seeds[0]].get(list[str], "datasets")[0])
    root = stage.data / "seeds"
    scores: dict[int, Scores] = {}
    # No judge depends on the seed, and nor does the test set.
    shared = Workspace(every[seeds[0]], stage.dataset, root / "judges")
    make(shared, "fasttext-judge", "neural-judges")
    benchmark = read_benchmark(shared.path("test"))
    for seed, params in every.items():
        space = Workspace(params, stage.dataset, root / str(seed))
        make(space, *(f"rewrites.{name}" for name in space.methods))
        prefixes = {name: space.path(f"rewrites.{name}") / name for name in space.methods}
        with using(space.hardware):
            scorer = Scorer(open_judges(shared, shared.neural_judges))
            rows = read_systems(prefixes, benchmark)
            scores[seed] = {name: scorer.score(rewrites) for name, rewrites in rows.items()}
    read = {".".join(key): value for key, value in params.read.items() if key != ("seed",)}
    stage.record(stage.metrics / "seeds.json", params=read, scores=scores)
    return scores


def table(by_seed: dict[int, Scores], layout: str) -> str:
    """Return a table whose cells are the mean and the sample standard deviation."""
    lay_out, plus_minus = _LAYOUTS[layout]
    first = next(iter(by_seed.values()))
    columns = columns_of(first)

    def cell(system: str, metric: str) -> str:
        values = [scores[system][metric] for scores in by_seed.values() if metric in scores[system]]
        return f"{fmean(values):.1f}{plus_minus}{stdev(values):.1f}" if values[1:] else ""

    rows = [[system, *(cell(system, metric) for metric in columns)] for system in first]
    note = f"Means and standard deviations over the seeds {', '.join(map(str, by_seed))}.\n"
    return lay_out(["system", *columns], rows) + ("% " if layout == "latex" else "\n") + note


def _listed(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _numbers(text: str) -> list[int]:
    return list(map(int, _listed(text)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dataset", default="")
    parser.add_argument("--profile", default="")
    parser.add_argument("--methods", default=[], type=_listed)
    parser.add_argument("--seeds", required=True, type=_numbers)
    parser.add_argument("--format", default="markdown", choices=list(_LAYOUTS))
    asked = parser.parse_args()
    limit_kernel_caches()
    with plain_errors():
        with redirect_stdout(sys.stderr):
            found = run_seeds(asked.dataset, asked.profile, asked.methods, asked.seeds)
        print(table(found, asked.format), end="")
