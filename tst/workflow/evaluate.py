"""Files of rewrites to scores. Needs the judges and the test set, and no method's model."""

from pathlib import Path

from tst.corpus.benchmark import read_benchmark
from tst.evaluation.comparison import assess_judges, compare, real_test_text
from tst.evaluation.judges import Judges
from tst.evaluation.outputs import between_copy_and_reference, read_systems
from tst.evaluation.results import write_results
from tst.evaluation.scoring import Scorer


def evaluate(systems: dict[str, Path], test: Path, judges: Judges, against: str, out: Path) -> None:
    """`systems` maps each name to the prefix of its files."""
    benchmark, scorer = read_benchmark(test), Scorer(judges)
    rows = between_copy_and_reference(read_systems(systems, benchmark), benchmark)
    results = compare(rows, benchmark, scorer, against)
    results.judges = assess_judges(scorer, real_test_text(benchmark))
    write_results(out, results)
