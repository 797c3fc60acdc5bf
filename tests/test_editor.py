"""The editor, trained on the toy corpus, and its search against exhaustive ones."""

import math
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from tests import toy
from tst.errors import TstError
from tst.methods.editor.network import Infiller
from tst.methods.editor.search import Filler, Request
from tst.methods.editor.spans import (
    Context,
    Span,
    WordCounts,
    changed_spans,
    likeliest_spans,
    places_of,
    spans_at,
)
from tst.methods.editor.tagger_training import EditPair, lessons_from
from tst.methods.model import Model

WORDS = st.lists(st.sampled_from("abc"), max_size=7)


@pytest.fixture(scope="module")
def folder(artefacts, t5, tmp_path_factory):
    work = tmp_path_factory.mktemp("editor")
    return toy.train_method("editor", artefacts, work, toy.editor(t5), toy.EDITING)


@pytest.fixture(scope="module")
def model(folder):
    return Model(folder)


@pytest.mark.parametrize("target", toy.ADJECTIVES)
def test_it_changes_the_style_and_nothing_else(model, target):
    assert toy.share_transferred(model, target) > 0.9


def test_eight_bit_is_accepted_with_a_warning_and_changes_nothing(folder, model):
    with pytest.warns(UserWarning, match="eight_bit has no effect"):
        rounded = Model(folder, eight_bit=True)
    assert rounded.transfer(toy.LINES[::20], "happy") == model.transfer(toy.LINES[::20], "happy")


def test_unseen_words_numbers_and_long_sentences_survive(model):
    long = " ".join(["the soup was vile ."] * 12)
    found = model.transfer(["my zoë is grim 4471 !", long, ""], "happy")
    assert {"zoë", "4471"} < set(found[0].split())
    assert "grim" not in found[0]
    assert found[1].count("soup") == 12
    assert found[2] == ""


def test_a_rewrite_does_not_depend_on_its_batch(model):
    lines = [*toy.CORPUS["angry"][::9], "this tea is foul , my bed is grim !"]
    assert model.transfer(lines, "calm") == [model.transfer([one], "calm")[0] for one in lines]


def test_another_architecture_is_refused(bert):
    with pytest.raises(TstError, match="needs a T5"):
        Infiller.from_pretrained(bert, ["soup"], ["a", "b"])


@torch.no_grad()
def test_a_wide_beam_finds_every_fill_with_its_likelihood_rewards_and_repeats(t5):
    torch.manual_seed(0)
    infiller = Infiller.from_pretrained(t5, ["soup", "vile"], ["a", "b"]).eval()
    context = Context(["the", "tea", "was", "grim", "soup"], (Span(1, 2), Span(3, 4)))
    other = Context(["my", "bed", "is", "plain", "and", "foul", "!"], (Span(0, 0),))
    rewards = torch.tensor([[1.0, 0.25], [0.5, 2.0]])
    filler = Filler(infiller, 1, 2, rewards.new_tensor([0.1, 0.3]), width=60)
    requests = [Request(context, rewards), Request(other, rewards[:1])]
    found = filler.fill(requests)

    fills = [list(one) for n in range(3) for one in product(infiller.words, repeat=n)]
    assert sorted(one.fills for one in found[0]) == sorted(map(list, product(fills, repeat=2)))
    assert len(found[1]) == len(fills)
    alone, vectors = infiller.read([infiller.encode(context)]), infiller.vectors()
    for (first, second), score in found[0]:
        first, second = ([infiller.ids[word] for word in fill] for fill in (first, second))
        ids = [infiller.close, *first, infiller.close + 1, *second]
        style = torch.tensor([1], device=infiller.device)
        predicted = infiller.predict(infiller.write(vectors[ids][None], style, alone)[0], vectors)
        targets = [*first, infiller.close, *second, infiller.close]
        likelihood = sum(predicted[place, target].item() for place, target in enumerate(targets))
        reward = {(): 0, (0,): 1.5, (1,): 2.25, (0, 1): 3}[tuple(sorted({*first, *second}))]
        # The sentence has "soup" already, and the first "vile" is new.
        repeats = 0.1 * targets.count(0) + 0.3 * max(0, targets.count(1) - 1)
        assert score == pytest.approx(likelihood + reward - repeats, abs=1e-3)
    scores = [one.score for one in found[0]]
    assert scores == sorted(scores, reverse=True)
    assert replace(filler, reach=0).fill(requests[:1])[0][0].fills == (
        replace(filler, width=1).fill(requests[:1])[0][0].fills
    )


def test_a_sentence_with_half_of_its_edits_is_taught_to_need_the_other_half():
    real, made = map(str.split, ["good tea and kind staff", "bad tea and rude staff"])
    lessons = list(lessons_from([EditPair(real, made, 0, 1)], True, np.random.default_rng(0)))
    taught = {(" ".join(one.words), target): one.removed for one, target in lessons}
    assert taught.pop(("bad tea and rude staff", 0)) == ["bad", "rude"]
    assert taught.pop(("good tea and kind staff", 1)) == ["good", "kind"]
    assert taught.pop(("good tea and kind staff", 0), []) == []
    assert taught in (
        {("good tea and rude staff", 0): ["rude"], ("good tea and rude staff", 1): ["good"]},
        {("bad tea and kind staff", 0): ["bad"], ("bad tea and kind staff", 1): ["kind"]},
    )


@given(WORDS, WORDS)
def test_changed_spans_survive_as_places_and_cover_every_change(before, after):
    spans = changed_spans(before, after)
    assert spans_at(places_of(spans)) == spans
    kept = iter(after)
    assert all(word in kept for run in Context(before, spans).runs for word in run)
    assert Context(before, spans).fill(Context(before, spans).holes) == before


def test_the_likeliest_spans_come_first_and_a_barred_word_never():
    # Places: gap, a, gap, b, gap, c, gap.
    found = likeliest_spans([-9, 2, -9, -1, -9, -math.inf, -2.5], 4)
    assert [spans for spans, _ in found] == [
        ((0, 1),),
        ((0, 2),),
        ((0, 1), (3, 3)),
        ((1, 2),),
    ]
    chance = 1 / (1 + math.exp(-2)) / (1 + math.exp(-1)) / (1 + math.exp(-2.5))
    assert math.exp(found[0][1]) == pytest.approx(chance, rel=1e-3)


def test_leans_allow_for_unequal_amounts_of_text():
    counts = WordCounts.of({"few": [["so", "bad"]] * 100, "many": [["so", "good"]] * 900})
    assert counts.strongest_lean("so") == counts.strongest_lean("unseen") == 0
    assert counts.lean("bad", "few") == counts.lean("so good", "many") == pytest.approx(500 / 504)
    assert counts.lean("bad", "many") == 0
    assert counts.rarity("so") < counts.rarity("bad") < counts.rarity("unseen") == 1
