"""Scores the listed methods, the published outputs, copying and the first reference.

It needs the judges and the test set, and no method's model.
"""

from pathlib import Path

from stages.stage import Stage, run
from tst.corpus.benchmark import read_benchmark, read_traits
from tst.evaluation.comparison import assess_judges, compare, real_test_text
from tst.evaluation.judges import Judges
from tst.evaluation.metrics import Scorer
from tst.evaluation.outputs import Rows, between_copy_and_reference, read_systems
from tst.evaluation.results import write_results
from tst.evaluation.sentence_file import write_sentences
from tst.evaluation.settings import FASTTEXT, NeuralJudgeSettings
from tst.methods.registry import find_method
from tst.storage.files import read_json
from tst.training.hardware import Hardware, wanted_hardware
from tst.workflow.workspace import Workspace


def main(
    stage: Stage, methods: list[str], settings: NeuralJudgeSettings, against: str, device: str
) -> None:
    wanted_hardware.set(Hardware().on(device))
    benchmark, scorer = read_benchmark(stage.path("test")), Scorer(open_judges(stage, settings))
    rows = read_rows(stage, methods)
    results = compare(rows, benchmark, scorer, against)
    results.judges = assess_judges(scorer, real_test_text(benchmark))
    write_results(stage.metrics, results)
    # It holds corpus text, so it stays out of git.
    write_sentences(stage.data / "sentences.csv", rows, results.sentences)
    stage.record(stage.metrics / "scoring.json")


def open_judges(stage: Workspace, settings: NeuralJudgeSettings) -> Judges:
    """Return the judges that the pipeline has trained for the stage's dataset."""

    def trained(kind: str) -> Path:
        return stage.path(kind) if kind == FASTTEXT else stage.path("neural-judges") / kind

    return Judges(settings, read_traits(stage.path("traits")).sentiment, trained)


def read_rows(stage: Stage, methods: list[str]) -> Rows:
    """Return every row's rewrites of the test set, in the table's order."""
    benchmark, published = read_benchmark(stage.path("test")), stage.path("published")
    prefixes = {}
    for name in methods:
        is_in_git = not (benchmark.private or find_method(name).is_baseline)
        folder = stage.metrics / "outputs" if is_in_git else stage.path(f"rewrites.{name}")
        prefixes[name] = folder / name
    for name, stem in read_json(published / "systems.json").items():
        prefixes[name] = published / stem
    return between_copy_and_reference(read_systems(prefixes, benchmark), benchmark)


if __name__ == "__main__":
    run(main, "evaluate")
