import pytest

from tests import toy
from tst.config import read_yaml, resolve
from tst.corpus.benchmark import Benchmark, Direction, read_benchmark, write_benchmark
from tst.corpus.splits import write_split
from tst.errors import TstError
from tst.evaluation.fasttext_judge import FastTextJudge
from tst.evaluation.scoring import Rewrites, Scorer
from tst.evaluation.settings import FastTextSettings
from tst.report.table import markdown_table
from tst.report.tradeoff_plot import plot_tradeoff
from tst.storage.files import read_json, read_lines, write_lines
from tst.storage.source_code import ROOT
from tst.workflow.evaluate import evaluate
from tst.workflow.train_judges import train_judges

SOURCES = ["the soup was vile .", "my tea is foul !", "this bed is grim .", "my coat is grim !"]
FIRST = ["the soup was great .", "my tea is lovely !", "this bed is great .", "my coat is superb !"]
SECOND = ["a b c d"] * 4


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    folder = tmp_path_factory.mktemp("judge")
    write_split(folder, "train", toy.CORPUS)
    settings = FastTextSettings(
        dimensions=8, word_ngrams=1, buckets=10, epochs=30, learning_rate=0.5
    )
    train_judges(folder, settings, folder / "judge")
    return folder / "judge"


@pytest.fixture
def scored(judge, gpt2, tmp_path):
    def run(outputs, references):
        direction = Direction("angry", "happy", SOURCES, references)
        write_benchmark(tmp_path, Benchmark([direction], sentiment=False, synthetic=False))
        write_lines(tmp_path / "ours.angry-to-happy.txt", outputs)
        evaluate({"ours": tmp_path}, tmp_path, judge, gpt2, tmp_path)
        return read_json(tmp_path / "summary.json")

    return run


def test_rows_for_the_system_copying_and_the_reference(scored):
    summary = scored([FIRST[0], FIRST[1], "This bed is GRIM.", ""], [FIRST, SECOND])
    assert list(summary) == ["copy", "ours", "human"]
    assert (summary["ours"]["accuracy"], summary["ours"]["unchanged"]) == (50, 25)
    copy, human = summary["copy"], summary["human"]
    assert (copy["accuracy"], copy["self_bleu"], copy["unchanged"]) == (0, 100, 100)
    # Against the second reference only, with which it shares nothing.
    assert (human["accuracy"], human["ref_bleu"], human["gleu"]) == (100, 0, 0)


def test_metrics_that_do_not_apply_are_absent(scored):
    without_references = {"accuracy", "self_bleu", "perplexity", "unchanged"}
    summary = scored(FIRST, [FIRST])
    assert set(summary["human"]) == without_references
    assert summary["ours"]["ref_bleu"] == summary["ours"]["gleu"] == 100
    summary = scored(FIRST, [])
    assert {name: set(row) for name, row in summary.items()} == dict.fromkeys(
        ["copy", "ours"], without_references
    )


def test_a_missing_line_is_refused(scored):
    with pytest.raises(TstError, match="3 lines for 4 sentences"):
        scored(FIRST[:3], [])


def test_text_cannot_pose_as_a_label_or_as_two_lines(judge):
    texts = ["__label__0 great", "the soup\nwas great", *[" "] * 3]
    targets = ["happy", "happy", *toy.ADJECTIVES]
    assert FastTextJudge(judge).successes(texts, targets) == [True, True, False, False, False]


def test_table_and_plot_show_the_scores():
    summary = {"a": {"accuracy": 81.26, "self_bleu": 40}, "b": {"accuracy": 3, "self_bleu": 99}}
    assert markdown_table(summary | {"c": {"self_bleu": 1}}).splitlines()[2:] == [
        "| a | 81.3 | 40.0 |",
        "| b | 3.0 | 99.0 |",
        "| c |  | 1.0 |",
    ]
    points = plot_tradeoff(summary, "toy").axes[0].collections
    assert [one.get_offsets().tolist() for one in points] == [[[40, 81.26]], [[99, 3]]]


def test_the_authors_b_gst_outputs_get_their_known_scores(yelp_small, published, tmp_path):
    settings = resolve(FastTextSettings, read_yaml(ROOT / "params.yaml"), "judges", "fasttext")
    train_judges(yelp_small / "text", settings, tmp_path / "judge")
    scorer = Scorer(FastTextJudge(tmp_path / "judge"), None, sentiment=True)
    rewrites = [
        Rewrites(one, read_lines(one.output_file(published / "yelp", "b-gst")))
        for one in read_benchmark(yelp_small / "test").directions
    ]
    scores = scorer.score(rewrites)
    assert (scores["self_bleu"], scores["ref_bleu"], scores["gleu"]) == (48.24, 47.2, 18.36)
    assert scores["accuracy"] == pytest.approx(86.5, abs=1.5)
