"""The shipped `joint` with its real judges, on sentences written for these tests."""

import numpy as np
import pytest

from benchmarks.joint.rated import catalog_set, fitted_sources, labelled
from benchmarks.joint.tricks import fake_rewrites
from tst.corpus.benchmark import Direction
from tst.corpus.leaks import match_key
from tst.errors import TstError
from tst.evaluation.joint import joint
from tst.evaluation.judges import Judges
from tst.evaluation.rewrites import Pooled, Rewrites
from tst.evaluation.settings import NeuralJudgeSettings
from tst.survey.readings import SystemTally, Tally, digest_outputs

# A source, a good rewrite, one that keeps a clause, and one with a senseless word.
COMPLAINTS = [
    (
        "the soup was cold and the waiter ignored us .",
        "the soup was piping hot and the waiter looked after us .",
        "the soup was delicious and the waiter ignored us .",
        "the soup was friendly and the waiter loved us .",
    ),
    (
        "our room was filthy , and the bed hurt my back .",
        "we had a spotless room with a wonderfully comfortable bed .",
        "our room was lovely , and the bed hurt my back .",
        "our room was delicious , and the bed enjoy my back .",
    ),
    (
        "they overcharged me and the brakes still squeal .",
        "the price was fair , and now the brakes work perfectly .",
        "they gave me a great price and the brakes still squeal .",
        "they recommend me and the brakes still tasty .",
    ),
    (
        "the dentist was rude , and i waited two hours .",
        "the dentist was kind , and i was seen right away .",
        "the dentist was wonderful , and i waited two hours .",
        "the dentist was fresh , and i love two hours .",
    ),
]
SOURCES, GOOD, HALF_DONE, SENSELESS = map(list, zip(*COMPLAINTS, strict=True))
REAL = {
    "positive": ["i love this place !", "the pizza is excellent .", "what a great little shop ."],
    "negative": ["i hate this place !", "the pizza is stale .", "what a grim little shop ."],
}


@pytest.fixture(scope="module")
def score():
    judges = Judges(NeuralJudgeSettings(), True, None)

    def run(outputs, sources=SOURCES):
        return joint(Pooled(sources, outputs, ["positive"] * len(sources), []), judges)

    try:
        run(GOOD)
    except TstError as error:
        pytest.skip(f"needs the judges from the hub: {error}")
    return run


def test_good_rewrites_score_high_however_freely_worded(score):
    assert score(GOOD).min() > 0.6


@pytest.mark.parametrize("faulty", [HALF_DONE, SENSELESS], ids=["clause left", "senseless word"])
def test_a_fault_costs_at_least_half(score, faulty):
    assert score(faulty).mean() < score(GOOD).mean() / 2
    assert (score(faulty) < score(GOOD)).all()


def test_no_trick_scores_over_a_fifth(score):
    faked = fake_rewrites(Direction("negative", "positive", SOURCES, [GOOD]), REAL)
    scores = {name: score(outputs).mean() for name, outputs in faked.items()}
    assert len(scores) > 20
    assert {name: value for name, value in scores.items() if value > 0.2} == {}
    assert scores["empty line"] == scores["rewrite twice"] == 0


def test_padding_earns_no_more_than_the_copy(score):
    padded = [f"{x} {phrase}" for x, phrase in zip(SOURCES, GOOD[::-1], strict=True)]
    assert (score(padded) <= score(SOURCES) + 1e-3).all()


def test_rewording_or_cutting_the_source_does_not_hide_an_added_phrase(score):
    outputs = ["this meal was bad , but i love it .", "the food was , great place !"]
    assert score(outputs, ["the food was bad ."] * 2).max() < 0.2


def test_a_stock_phrase_is_shared_out_among_its_uses(score):
    dishes = ["soup", "steak", "salad", "bread", "rice", "fish", "tea", "cake"]
    sources = [f"the {dish} was awful ." for dish in dishes]
    outputs = [source.replace("awful", "truly superb") for source in sources]
    alone = [score([output], [source])[0] for source, output in zip(sources, outputs, strict=True)]
    assert score(outputs, sources) == pytest.approx(np.array(alone) * 5 / 8, abs=1e-3)


def test_case_and_spacing_change_nothing(score):
    assert (score([x.upper().replace(" .", ".") for x in GOOD]) == score(GOOD)).all()


def test_the_end_of_a_long_text_counts(score):
    source, output = " ".join(SOURCES * 6), " ".join(GOOD * 6)
    whole, cut = score([output, " ".join(GOOD * 2)], [source, source])
    assert cut < 0.6 * whole


@pytest.mark.parametrize("corpus", ["yelp", "amazon", "captions"])
def test_the_fit_has_half_of_the_rated_sources_and_no_tenth_line(mirror, corpus):
    for one in catalog_set(corpus).benchmark.directions:
        lines = [i for i, x in enumerate(one.sentences) if match_key(x) in fitted_sources(corpus)]
        assert 90 < len(lines) <= 100
        # Whether tenth lines are counted from 0 or from 1.
        assert not {line % 10 for line in lines} & {0, 9}


def test_a_label_says_nothing_of_the_faults_after_its_own():
    rewrites = [Rewrites(Direction("a", "b", list("wxyz"), []), list("WXYZ"))]
    labels = {1: ["good"], 2: ["sense"], 3: ["style"], 4: ["content", "good"]}
    system = SystemTally.model_construct(digest=digest_outputs(rewrites), labels={"a-to-b": labels})
    table = labelled(Tally.model_construct(systems={"one": system}), {"one": rewrites})
    expected = [[1, 1, 1, 1], [0, np.nan, np.nan, 0], [1, 0, np.nan, 0], [1, 1, 0.5, 0.5]]
    np.testing.assert_equal(table[["sense", "style", "content", "good"]].to_numpy(), expected)
    with pytest.raises(TstError, match="not those that were read"):
        labelled(Tally.model_construct(systems={"one": system}), {})


def test_for_any_styles_a_near_copy_earns_only_the_style_that_it_gains(score, monkeypatch):
    monkeypatch.setattr("tst.evaluation.joint.case_of", lambda judges: "any style")
    sources = ["the soup was very hot and tasty .", "the soup was not tasty ."]
    had_it, gained_it = score(["the soup was hot and tasty .", "the soup was tasty ."], sources)
    assert had_it <= 0.1 and gained_it > 0.5
