from operator import eq
from statistics import fmean

import pytest
import torch
from torch import nn

from tests import toy
from tst.methods.ale import decoding
from tst.methods.ale.declaration import LatentEditing
from tst.methods.ale.decoding import edit
from tst.methods.model import Model

EDITING = {"rule": "search", "step_size": 0.5, "steps": 5, "decay": 0.9, "tries": 8}
EDITING |= {"threshold": 0.01, "reencode": False}
TRAINING = toy.from_scratch(label_smoothing=0.1, centre_latent=True, classifier_rate=3e-4)


@pytest.fixture(scope="module")
def trained(artefacts, tmp_path_factory):
    return toy.train_method("ale", artefacts, tmp_path_factory.mktemp("ale"), TRAINING, EDITING)


@pytest.mark.parametrize("changes", [{}, {"reencode": True, "threshold": 0.5}])
@pytest.mark.parametrize("target", toy.ADJECTIVES)
def test_it_moves_between_three_styles_and_keeps_the_content(trained, target, changes):
    assert toy.share_transferred(Model(trained, **changes), target) >= 0.7


@pytest.mark.parametrize("rule", ["fixed", "search"])
def test_step_size_zero_reconstructs(trained, rule):
    lines = [*toy.LINES, "the zoë was vile ."]
    assert Model(trained, rule=rule, step_size=0).transfer(lines, "happy") == lines


@pytest.mark.parametrize("reencode", [False, True])
def test_an_output_does_not_depend_on_its_batch_or_on_padding(trained, reencode):
    model = Model(trained, reencode=reencode)
    lines = [*toy.LINES[::20], "my soup is zoë !", "vile", ""]
    assert model.transfer(lines, "calm") == [model.transfer([line], "calm")[0] for line in lines]
    _, padded = model.rewriter.latents([["vile"], toy.LINES[0].split()], "calm")
    _, alone = model.rewriter.latents([["vile"]], "calm")
    torch.testing.assert_close(padded[:1], alone, atol=1e-4, rtol=1e-4)


def test_noise_in_training_makes_the_decoder_bear_a_shaken_latent(
    trained, artefacts, tmp_path, monkeypatch
):
    noisy = TRAINING | {"latent_noise": 0.7, "word_swap": 0.1}
    folders = trained, toy.train_method("ale", artefacts, tmp_path, noisy, EDITING)
    monkeypatch.setattr(decoding, "edit", lambda z, *_: z + 0.7 * torch.randn_like(z))
    torch.manual_seed(0)
    plain, hardened = (
        fmean(map(eq, Model(folder).transfer(toy.LINES, "happy"), toy.LINES)) for folder in folders
    )
    assert hardened > plain + 0.1


def edited(latents, target=1, **changes):
    """Under a classifier for which P(style 1) is the sigmoid of a one-number latent.

    Decoding such a latent loses its fraction.
    """
    classifier = nn.Linear(1, 2, bias=False).requires_grad_(False)
    classifier.weight.copy_(torch.tensor([[0.0], [1.0]]))
    settings = LatentEditing(**EDITING | changes)
    column = torch.tensor(latents)[:, None]
    return edit(column, classifier, target, settings, lambda z, _: z.floor())[:, 0].tolist()


@pytest.mark.parametrize(("target", "sign"), [(1, 1), (0, -1)])
def test_fixed_steps_follow_the_raw_gradient_and_decay(target, sign):
    # 0 + 2 * (1 - sigmoid(0)) = 1, then 1 + 2 * 0.5 * (1 - sigmoid(1)).
    moved = edited([0.0] * 3, target, rule="fixed", step_size=2, steps=2, decay=0.5)
    assert moved == pytest.approx([sign * 1.26894] * 3, abs=1e-5)


def test_the_search_takes_each_sentences_first_success_or_else_its_nearest():
    # P > 0.7 needs a latent over 0.847. From 0 the tries give 0.5, 1 and 1.5.
    moved = edited([0.0, 1.0, -20.0], step_size=1, steps=1, tries=3, threshold=0.3)
    assert moved == pytest.approx([1.0, 1.26894, -17.0], abs=1e-4)


@pytest.mark.parametrize(("reencode", "expected"), [(False, 0.9), (True, 1.2)])
def test_reencoding_searches_on_until_the_edit_survives_decoding(reencode, expected):
    # From 0 the tries give 0.3, 0.6, 0.9, 1.2 and 1.5.
    moved = edited([0.0], step_size=0.6, steps=1, tries=5, threshold=0.3, reencode=reencode)
    assert moved == pytest.approx([expected])
