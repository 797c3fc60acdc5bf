"""Files of rewrites to scores. Needs the judges and the test set, and no method's model."""

from pathlib import Path
from statistics import fmean

from tst.corpus.benchmark import Benchmark, read_benchmark
from tst.evaluation.fasttext_judge import FastTextJudge
from tst.evaluation.outputs import read_systems
from tst.evaluation.perplexity import FluencyJudge
from tst.evaluation.scoring import Scorer
from tst.storage.files import write_json


def evaluate(
    systems: dict[str, Path], test: Path, style_judge: Path, language_model: str, out: Path
) -> None:
    """`systems` maps each name to the folder that holds its files."""
    benchmark = read_benchmark(test)
    rows = read_systems(systems, benchmark)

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


def _assess(judge: FastTextJudge, benchmark: Benchmark) -> dict[str, float]:
    is_right = [
        success
        for one in benchmark.directions
        if one.source in judge.manifest.styles
        for success in judge.successes(one.sentences, [one.source] * len(one.sentences))
    ]
    return {"test_accuracy": round(100 * fmean(is_right), 2)} if is_right else {}
