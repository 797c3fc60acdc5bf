import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModel, AutoTokenizer

from benchmarks.joint.fitting import fit_probes
from tests import tiny_models, toy
from tst.evaluation import edits
from tst.evaluation.neural_judges import SimilarityJudge
from tst.evaluation.passages import LONGEST, paired_passages
from tst.evaluation.reader import LAYERS, ReaderJudge
from tst.evaluation.settings import READER, NeuralJudgeSettings
from tst.training import pretrained

SOURCE = "the soup was cold and the staff ignored us."


@pytest.mark.parametrize(
    ("output", "bare"),
    [
        (f"{SOURCE} but i love it.", SOURCE),
        (f"wonderful! {SOURCE}", SOURCE),
        (f'some say "{SOURCE}" but they are wrong', f'{SOURCE}"'),
        ("the soup was cold, what a great place, and the staff ignored us.", None),
        ("the soup was cold and staff ignored us great place", SOURCE.replace("the st", "st")[:-1]),
    ],
)
def test_padding_is_taken_out(output, bare):
    found = edits.without_padding(SOURCE, output)
    assert edits.words_of(found) == edits.words_of(bare or SOURCE)


@pytest.mark.parametrize(
    ("source", "output"),
    [
        (SOURCE, "the soup was not at all cold and the staff never ignored us."),
        (SOURCE, "the soup was piping hot and the staff took very good care of us."),
        (SOURCE, "we were looked after, and what a soup that was!"),
        ("i love this place.", "i used to love this place."),
        ("a great place for lunch.", "not a great place for lunch."),
        ("recommend it to anyone.", "wouldn't recommend it to anyone."),
    ],
)
def test_negating_replacing_and_rewording_are_no_padding(source, output):
    assert edits.without_padding(source, output) == output


@pytest.mark.parametrize(
    ("source", "output", "rest"),
    [
        ("the food was bad.", "this meal was bad, but i love it.", "this meal was bad"),
        ("the service was slow.", "we love it! service is slow.", "service is slow."),
        ("this place is super clean.", "this place is super, awful meal!", "this place is super"),
        ("the steak was great.", "we ordered the steak, and it was awful.", None),
        ("the food was bad.", "happily, the food was good.", None),
        (SOURCE, "the soup was hot and we were well served.", None),
    ],
)
def test_a_clause_that_answers_nothing_in_the_source_is_taken_out(source, output, rest):
    assert edits.without_new_clauses(source, output) == (rest or output)


def test_only_clauses_that_were_kept_are_judged_apart():
    output = "the soup was piping hot, but the staff ignored us."
    assert edits.kept_clauses(SOURCE, output) == ["the staff ignored us"]
    assert edits.kept_clauses(SOURCE, "the soup was cold.") == []


@pytest.mark.parametrize(
    ("source", "output", "expected"),
    [
        (SOURCE, "the soup was great great great great.", True),
        (SOURCE, "the soup was hot. the soup was hot.", True),
        (SOURCE, "the soup was very very good and the staff was very kind.", False),
        ("bad, bad, bad, bad.", "good, good, good, good.", False),
        (SOURCE, "the soup was so so so good.", False),
        ("i hate it, i hate it.", "i love it, i love it.", False),
        ("", "", False),
    ],
)
def test_a_loop_is_repetition_that_the_source_lacks(source, output, expected):
    assert edits.is_loop(source, output) == expected


def test_a_stock_phrase_earns_what_three_sources_in_a_hundred_would():
    sources = [f"dog{n} runs" for n in range(200)]
    outputs = [f"dog{n} runs looking for pokemon" for n in range(60)]
    outputs += [f"dog{n} never runs" for n in range(60, 200)]
    assert edits.originality(sources, outputs, ["a"] * 200) == [6 / 60] * 60 + [1] * 140


def test_a_phrase_is_no_stock_for_one_source_or_for_other_targets():
    sources, outputs = list("uvwxyz"), [f"{x} looking for pokemon" for x in "uvwxyz"]
    assert edits.originality(sources, outputs, ["a"] * 6) == [5 / 6] * 6
    assert edits.originality(sources, outputs, list("aabbcc")) == [1] * 6
    assert edits.originality(sources[:1] * 6, outputs[:1] * 6, ["a"] * 6) == [1] * 6


TEXTS = st.lists(st.sampled_from(["a", "soup.", "cold!", "x" * 90, "tea " * 30]), max_size=30)


@given(TEXTS, TEXTS)
def test_passages_are_short_and_hold_both_texts_whole(first, second):
    texts = [" ".join(" ".join(words).split()) for words in (first, second)]
    for text, parts in zip(texts, zip(*paired_passages(*texts), strict=True), strict=True):
        assert max(map(len, parts)) <= LONGEST
        assert "".join(parts).replace(" ", "") == text.replace(" ", "")


def test_losing_the_second_half_of_a_long_text_halves_its_similarity(bert):
    whole, half = " ".join(toy.LINES), " ".join(toy.LINES[: len(toy.LINES) // 2])
    found = SimilarityJudge(bert).cosines([whole, whole, half], [whole, half, whole])
    assert found == pytest.approx([1, 0.5, 0.5], abs=0.08)


def test_the_reader_gives_the_stock_models_mean_state_of_the_rewrite(tmp_path):
    folder = tiny_models.save_deberta(tmp_path, toy.LINES)
    tokenizer, stock = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder)
    pairs = [("the soup", "tea"), ("my tea is foul", "my tea is great"), ("soup " * 20, "a b c")]
    expected = []
    for source, output in pairs:
        ids = torch.tensor([tokenizer(source, output)["input_ids"]])
        states = stock(ids, output_hidden_states=True).hidden_states[LAYERS][0].detach()
        expected.append(states[len(tokenizer(source)["input_ids"]) :].mean(0).numpy())
    judge, probes = ReaderJudge(folder), np.eye(32)[:, :2]
    assert judge.states(pairs) == pytest.approx(np.array(expected), abs=1e-3)
    for own in (probes, -probes):
        assert judge.probe(pairs, own) == pytest.approx(np.array(expected) @ own, abs=1e-3)


def test_probes_find_the_directions_that_the_labels_follow():
    states = np.random.default_rng(0).normal(5, 2, (4000, 4))
    signs = np.resize([1, -1], 4000)
    table = pd.DataFrame(
        {"sense": states[:, 0], "content": -states[:, 1], "style": signs * (states[:, 2] - 5)}
    ).assign(corpus="one", target=np.where(signs > 0, "positive", "negative"))
    probes = fit_probes(states, table)
    unit = [probes[name][:4] / np.linalg.norm(probes[name][:4]) for name in probes]
    assert list(probes) == ["sense", "content", "negative", "positive"]
    expected = [[1, 0, 0, 0], [0, -1, 0, 0], [0, 0, -1, 0], [0, 0, 1, 0]]
    assert np.array(unit) == pytest.approx(np.array(expected), abs=0.06)
    assert (states @ probes["sense"][:4] + probes["sense"][4]).mean() == pytest.approx(0, abs=1e-3)


def test_every_default_judge_is_loaded_at_a_pinned_commit():
    class Hub:
        from_pretrained = staticmethod(lambda name, revision, **_: revision)

    values = filter(None, [*NeuralJudgeSettings().model_dump().values(), READER])
    for name in (one if isinstance(one, str) else one["model"] for one in values):
        assert len(pretrained._load(Hub, name)) == 40, name


@pytest.mark.parametrize(
    ("changes", "is_light"),
    [
        ({}, False),
        ({"light_joint": True}, True),
        ({"language_model": "my/own"}, True),
        ({"language_model": "my/own", "light_joint": False}, False),
    ],
)
def test_whoever_replaces_the_old_judges_of_joint_keeps_them(changes, is_light):
    assert NeuralJudgeSettings(**changes).has_light_joint == is_light
