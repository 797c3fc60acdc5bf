"""Files of rewrites to scores. Needs the judges and the test set, and no method's model."""

from dataclasses import replace
from pathlib import Path
from statistics import fmean

from tst.corpus.benchmark import Benchmark, Direction, read_benchmark
from tst.errors import TstError
from tst.evaluation.fasttext_judge import FastTextJudge
from tst.evaluation.perplexity import FluencyJudge
from tst.evaluation.scoring import Rewrites, Scorer
from tst.storage.files import read_lines, write_json


def evaluate(
    systems: dict[str, Path], test: Path, style_judge: Path, language_model: str, out: Path
) -> None:
    """`systems` maps each name to the folder that holds its files."""
    benchmark = read_benchmark(test)
    rows = {"copy": [Rewrites(one, one.sentences) for one in benchmark.directions]}
    for name, folder in systems.items():
        rows[name] = [_read_rewrites(one, folder, name) for one in benchmark.directions]
    rows |= _reference_row(benchmark)

    judge = FastTextJudge(style_judge)
    scorer = Scorer(judge, FluencyJudge(language_model), benchmark.sentiment)
    summary = {name: scorer.score(rewrites) for name, rewrites in rows.items()}
    by_direction = {
        name: {one.direction.name: scorer.score([one]) for one in rewrites}
        for name, rewrites in rows.items()
    }
    write_json(out / "summary.json", summary)
    write_json(out / "directions.json", by_direction)
    write_json(out / "judges.json", {"fasttext": _assess(judge, benchmark)})


def _read_rewrites(direction: Direction, folder: Path, system: str) -> Rewrites:
    path = direction.output_file(folder, system)
    if not path.exists():
        raise TstError(f"{path} is missing. Run the pipeline, or take {system} out of methods.")
    outputs = read_lines(path)
    if len(outputs) != len(direction.sentences):
        raise TstError(f"{path} has {len(outputs)} lines for {len(direction.sentences)} sentences.")
    return Rewrites(direction, outputs)


def _reference_row(benchmark: Benchmark) -> dict[str, list[Rewrites]]:
    """The first reference, scored against the others."""
    if not all(one.references for one in benchmark.directions):
        return {}
    rewrites = [
        Rewrites(replace(one, references=one.references[1:]), one.references[0])
        for one in benchmark.directions
    ]
    # No person wrote a synthetic corpus's references.
    return {"reference" if benchmark.synthetic else "human": rewrites}


def _assess(judge: FastTextJudge, benchmark: Benchmark) -> dict[str, float]:
    is_right = [
        success
        for one in benchmark.directions
        if one.source in judge.manifest.styles
        for success in judge.successes(one.sentences, [one.source] * len(one.sentences))
    ]
    return {"test_accuracy": round(100 * fmean(is_right), 2)} if is_right else {}
