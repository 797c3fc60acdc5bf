"""The language model, trained on the toy corpus, and the editor's proofreading with it."""

import math

import pytest
import torch

from tests import toy
from tst.attributes.language_model import LanguageModel
from tst.methods.editor.declaration import Proofreading
from tst.methods.editor.decoding import PrefixReader, Proofreader

HAPPY = list(toy.CORPUS).index("happy")


@pytest.fixture(scope="module")
def model(artefacts):
    return LanguageModel.load(artefacts["language-model"])


def test_it_learns_the_corpus_s_own_probabilities(model):
    for style, lines in enumerate(toy.CORPUS.values()):
        totals = [read[style].sum() for read in model.read([line.split() for line in lines])]
        # Every sentence of a style is equally likely.
        assert torch.stack(totals).mean().item() == pytest.approx(-math.log(len(lines)), abs=0.7)


def test_a_word_s_probability_depends_only_on_the_words_before_it(model):
    short, long, empty = model.read([["my", "zoë"], ["my", "4471", "is", "vile"], []])
    assert torch.allclose(short[:, :2], long[:, :2], atol=1e-5)
    assert [read.shape for read in (short, long, empty)] == [(3, 3), (3, 5), (3, 1)]


def test_reading_shared_prefixes_once_changes_nothing(model):
    sentences = [line.split()[:length] for line in toy.LINES for length in (0, 2, 3, 5)]
    sentences += [["my", "zoë", "is", "tea", "my", "tea", "!"]]
    torch.testing.assert_close(
        PrefixReader(model).read(sentences), model.read(sentences), atol=1e-4, rtol=0
    )


def test_proofreading_prefers_good_order_and_the_target_s_words(model):
    model = PrefixReader(model)
    right, jumbled, angry = (
        line.split() for line in ("my tea is great !", "my is tea great !", "my tea is vile !")
    )
    fluency = Proofreader(model, Proofreading(fluency_weight=1, word_allowance=0, clash_weight=0))
    assert fluency.merits([right], HAPPY)[0] > fluency.merits([jumbled], HAPPY)[0] + 3
    assert fluency.baselines([right]) == pytest.approx(fluency.merits([right], HAPPY))
    clashes = Proofreader(model, Proofreading(fluency_weight=0, word_allowance=0, clash_weight=1))
    assert clashes.merits([angry], HAPPY)[0] < -1 < clashes.merits([right], HAPPY)[0]
