import pytest

from stages import collect
from stages.stage import Stage
from tests import toy
from tst.corpus.benchmark import Benchmark, Direction, read_benchmark, write_traits
from tst.corpus.splits import SPLITS, write_split
from tst.errors import TstError
from tst.evaluation.comparison import assess_judges, compare, real_test_text
from tst.evaluation.fasttext_judge import train_judge
from tst.evaluation.judges import Judges
from tst.evaluation.metrics import LIGHT_METRICS, METRICS, Scorer
from tst.evaluation.outputs import between_copy_and_reference, read_systems
from tst.evaluation.results import read_results, write_results
from tst.evaluation.rewrites import Rewrites
from tst.evaluation.settings import FASTTEXT, FastTextSettings, NeuralJudgeSettings
from tst.evaluation.tuning import tune_judge
from tst.storage.files import read_lines, write_lines
from tst.training.budget import JUDGE, Budget
from tst.training.schedule import FineTuning

SOURCES = ["the soup was vile .", "my tea is foul !", "this bed is grim .", "my coat is grim !"]
FIRST = ["the soup was great .", "my tea is lovely !", "this bed is great .", "my coat is superb !"]
SECOND = ["a b c d"] * 4


def train_all(folder, corpus, bert, gpt2):
    settings = NeuralJudgeSettings(
        sentence_encoder=bert,
        language_model=gpt2,
        style_tuning=FineTuning(**toy.fine_tuning(bert, batch_size=4, learning_rate=2e-3)),
        fluency_tuning=FineTuning(**toy.fine_tuning(gpt2)),
    )
    for split in SPLITS:
        write_split(folder / "text", split, corpus)
    for kind, (_, tuning) in settings.tunings().items():
        budget = Budget(tuning, ("steps",), JUDGE)
        tune_judge(kind, folder / "text", budget, folder / "work", folder / "judges" / kind)
    train_judge(folder / "text", FastTextSettings(buckets=100), folder / "judges" / FASTTEXT)
    return Judges(settings, False, (folder / "judges").joinpath)


@pytest.fixture(scope="module")
def judges(tmp_path_factory, bert, gpt2):
    return train_all(tmp_path_factory.mktemp("judges"), toy.CORPUS, bert, gpt2)


@pytest.fixture
def scored(judges, tmp_path):
    def run(outputs, references):
        direction = Direction("angry", "happy", SOURCES, references)
        benchmark = Benchmark([direction], sentiment=False, synthetic=False)
        write_lines(tmp_path / "ours.angry-to-happy.txt", outputs)
        rows = read_systems({"ours": tmp_path / "ours"}, benchmark)
        scorer = Scorer(judges)
        results = compare(between_copy_and_reference(rows, benchmark), benchmark, scorer, "copy")
        results.judges = assess_judges(scorer, real_test_text(benchmark))
        write_results(tmp_path, results)
        return read_results(tmp_path)

    return run


def test_rows_for_the_system_copying_and_the_reference(scored):
    results = scored([FIRST[0], FIRST[1], "This bed is GRIM.", ""], [FIRST, SECOND])
    assert list(results) == ["copy", "ours", "human"]
    copy, ours, human = results.values()
    assert (ours["accuracy"], ours["neural_accuracy"], ours["unchanged"]) == (50, 50, 25)
    assert (copy["accuracy"], copy["self_bleu"], copy["similarity"]) == (0, 100, 100)
    assert copy["joint"] < 10 < ours["joint"] < human["joint"]
    # Against the second reference only, with which it shares nothing.
    assert (human["accuracy"], human["ref_bleu"], human["gleu"]) == (100, 0, 0)
    assert set(results.significance["p_values"]["human"]) == set(human) - {"ref_bleu", "gleu"}
    assert set(results.signature) == {*ours, "tst", "test", "intervals"}
    assert results.judges == {"accuracy": 100, "neural_accuracy": 100}


def test_one_sentence_given_for_every_source_shares_one_joint_score(judges):
    def joint(sources):
        direction = Direction("angry", "happy", sources, [])
        rewrites = [Rewrites(direction, FIRST[:1] * len(sources))]
        return Scorer(judges, ["joint"]).measure(rewrites)["joint"][0, 0]

    assert joint(SOURCES[:1]) == pytest.approx(4 * joint(SOURCES))
    assert joint(SOURCES[:1]) > 0.5


def test_the_sentences_joint_scores_average_to_the_systems(judges):
    direction = Direction("angry", "happy", SOURCES, [])
    rows = {"ours": [Rewrites(direction, [*FIRST[:3], ""])]}
    scorer = Scorer(judges, ["joint", "perplexity"])
    results = compare(rows, Benchmark([direction], False, False), scorer, None)
    joint, perplexity = (results.sentences["ours"][name] for name in ("joint", "perplexity"))
    assert sum(joint) / 4 == pytest.approx(results["ours"]["joint"], abs=0.006)
    assert (joint[0] > 1, joint[3], perplexity[3]) == (True, 0, None)


def test_fine_tuning_makes_the_corpus_likelier(scored):
    human = scored(FIRST, [FIRST])["human"]
    assert human["corpus_perplexity"] < 20 < 100 < human["perplexity"]


def test_metrics_that_do_not_apply_are_absent(scored):
    without_references = set(METRICS) - {"vader", "ref_bleu", "gleu"}
    results = scored(FIRST, [FIRST])
    assert set(results["human"]) == without_references
    assert results["ours"]["ref_bleu"] == results["ours"]["gleu"] == 100
    rows = {name: set(row) for name, row in scored(FIRST, []).items()}
    assert rows == dict.fromkeys(["copy", "ours"], without_references)


def test_empty_outputs_fail_everything(scored):
    row = scored(["", " ", "", "\t"], [FIRST])["ours"]
    assert row == dict.fromkeys(set(METRICS) - {"vader", "perplexity", "corpus_perplexity"}, 0)


def test_cased_or_tokenised_text_gets_the_same_scores(scored):
    typed = [line.capitalize().replace(" .", ".").replace(" !", "!") for line in FIRST]
    assert scored(typed, [SECOND]) == scored(FIRST, [SECOND])


def test_label_names_and_order_change_no_verdict(judges, tmp_path, bert, gpt2):
    names = {"happy": "0", "calm": "z", "angry": "1"}
    renamed = {new: toy.CORPUS[old][::-1] for old, new in names.items()}
    others = train_all(tmp_path, renamed, bert, gpt2)
    # Mixed, so that the verdicts hang on the exact weights.
    mixed = [f"{a} {b} ." for a in toy.ADJECTIVES["happy"] for b in toy.ADJECTIVES["calm"]]
    ours, theirs = (
        Scorer(one).measure([Rewrites(Direction("", target, mixed[::-1], []), mixed)])
        for one, target in ((judges, "happy"), (others, "0"))
    )
    assert {name: x.tolist() for name, x in ours.items()} == {
        name: x.tolist() for name, x in theirs.items()
    }


def test_a_missing_line_is_refused(scored):
    with pytest.raises(TstError, match="3 lines for 4 sentences"):
        scored(FIRST[:3], [])


def test_text_cannot_pose_as_a_label_or_as_two_lines(judges):
    texts = ["__label__0 great", "the soup\nwas great", *[" "] * 3]
    targets = ["happy", "happy", *toy.ADJECTIVES]
    assert judges.fasttext.successes(texts, targets) == [True, True, False, False, False]


def test_judges_are_assessed_on_references_only_where_sources_have_no_style():
    directions = [Direction("a", "b", ["1"], [["2"]]), Direction("b", "a", ["3"], [["4"]])]
    assert real_test_text(Benchmark(directions, False, False)) == {"a": ["1"], "b": ["3"]}
    assert real_test_text(Benchmark(directions[:1], False, False)) == {"b": ["2"]}


@pytest.mark.parametrize("is_private", [False, True])
def test_no_text_of_a_private_corpus_goes_where_git_keeps_it(tmp_path, monkeypatch, is_private):
    monkeypatch.chdir(tmp_path)
    write_lines(tmp_path / "params.yaml", ["seed: 0"])
    stage = Stage("demo")
    write_traits(stage.path("traits"), Benchmark([], False, False, is_private))
    steps = ["tune_judges", "train_classifier", "train_language_model", "delete", "index"]
    steps += [f"{step}.ale" for step in ("train", "transfer", "probe")]
    numbers = ["heads.csv", "trained/ale/curve.csv", "probes/ale/sweep.csv"]
    for name in numbers + [f"runs/{step}.json" for step in steps]:
        write_lines(stage.data / name, ["1"])
    write_lines(stage.path("classifier") / "curve.csv", ["1"])
    for name in ("rewrites/ale/ale.a-to-b.txt", "probes/ale/examples.csv", "probes/ale/words.csv"):
        write_lines(stage.data / name, ["text"])
    collect.main(stage, ["ale"])
    kept = [*stage.metrics.rglob("*.*"), *stage.plots.rglob("*.*")]
    assert sum(read_lines(path) == ["text"] for path in kept) == (0 if is_private else 3)


def test_the_authors_b_gst_outputs_get_their_known_scores(yelp_small, published, tmp_path):
    train_judge(yelp_small / "text", FastTextSettings(), tmp_path / FASTTEXT)
    scorer = Scorer(Judges(NeuralJudgeSettings(), True, tmp_path.joinpath), LIGHT_METRICS)
    rewrites = [
        Rewrites(one, read_lines(one.output_file(published / "yelp", "b-gst")))
        for one in read_benchmark(yelp_small / "test").directions
    ]
    scores = scorer.score(rewrites)
    assert (scores["self_bleu"], scores["ref_bleu"], scores["gleu"]) == (48.24, 47.2, 18.36)
    assert scores["accuracy"] == pytest.approx(86.5, abs=1.5)
