from statistics import fmean

import pytest
import torch

from tests import toy
from tst.errors import TstError
from tst.methods.model import Model
from tst.methods.seq2seq.network import END, Batch
from tst.methods.seq2seq.noise import WordSwapper
from tst.methods.style_transformer.settings import AdversarialTraining
from tst.methods.style_transformer.training import (
    AdversarialTask,
    Adversaries,
    StyledBatch,
)
from tst.training.checkpoints import read_checkpoint

DISCRIMINATORS = ["multi-class", "conditional"]


def adversarial(**changes):
    own = {
        "discriminator": "multi-class",
        "discriminator_rate": 3e-3,
        "learning_rate": 3e-3,
        "pretraining_steps": 200,
        "pretraining_rate": 8e-3,
        "pretrain_discriminator": True,
        "discriminator_updates": 1,
        "generator_updates": 1,
        "self_weight": 0.25,
        "cycle_weight": 0.5,
        "style_weight": 1.0,
        "temperature": 1.0,
        "word_drop": 0.2,
        "word_swap": 0.0,
    }
    return toy.from_scratch(**own | changes)


@pytest.fixture(scope="module", params=DISCRIMINATORS)
def trained(artefacts, tmp_path_factory, request):
    settings, folder = adversarial(discriminator=request.param), tmp_path_factory.mktemp("st")
    return toy.train_method("style-transformer", artefacts, folder, settings, {"ratio": 1.0})


@pytest.mark.parametrize("target", toy.ADJECTIVES)
def test_it_moves_between_three_styles_and_keeps_the_content(trained, target):
    assert toy.share_transferred(Model(trained), target) >= 0.8


@pytest.mark.parametrize("style", toy.ADJECTIVES)
def test_the_vector_that_is_plotted_for_a_style_writes_that_style(trained, style):
    model = Model(trained)
    vector = model.rewriter.embeddings()[1][style].clone()
    model.rewriter.generator.styles.data[:] = vector
    asked = next(other for other in toy.ADJECTIVES if other != style)
    rewrites = model.transfer(toy.CORPUS[asked], asked, "other")
    assert fmean(bool(set(x.split()) & set(toy.ADJECTIVES[style])) for x in rewrites) >= 0.8


@pytest.mark.parametrize("source", ["angry", None, "factual"])
def test_ratio_zero_reconstructs_whether_or_not_the_source_style_is_known(trained, source):
    lines = toy.CORPUS["angry"]
    rewrites = Model(trained, ratio=0).transfer(lines, "happy", source)
    assert fmean(a == b for a, b in zip(lines, rewrites, strict=True)) >= 0.95


def test_an_output_does_not_depend_on_its_batch(trained):
    model, lines = Model(trained), [*toy.LINES[::20], "my soup is zoë !", "vile", ""]
    assert model.transfer(lines, "calm") == [model.transfer([line], "calm")[0] for line in lines]


def test_unknown_words_and_long_sentences_survive(trained):
    unknown, long = Model(trained).transfer(["the zoë was vile .", "my tea is foul ! " * 9], "calm")
    assert unknown.split()[:3] == ["the", "zoë", "was"]
    assert long.split().count("tea") == 9


def untrained(**changes):
    torch.manual_seed(0)
    network = Adversaries(AdversarialTraining(**adversarial(**changes)), 12, [[[2]], [[5]], [[7]]])
    x = Batch.of([[2, 3, 4], [5, 6]], torch.device("cpu"))
    return network.double(), StyledBatch(x, torch.tensor([0, 1]), torch.tensor([2, 2]))


@pytest.mark.parametrize("discriminator", DISCRIMINATORS)
@pytest.mark.parametrize("which", [0, 1], ids=["cycle", "style"])
def test_gradients_reach_the_generator_through_soft_samples(discriminator, which):
    """The target's vector touches these losses only through the sample."""
    network, lesson = untrained(discriminator=discriminator)
    network.cycle_and_style_losses(lesson)[which].backward()
    assert all(weight.grad is None for weight in network.discriminator.parameters())

    def loss_at(offset):
        network.generator.styles.data[2, 0] += offset
        return network.cycle_and_style_losses(lesson)[which].item()

    slope = (loss_at(1e-6) - loss_at(-2e-6)) / 2e-6
    assert abs(slope) > 1e-5
    assert network.generator.styles.grad[2, 0].item() == pytest.approx(slope, rel=1e-3)


@pytest.mark.parametrize(
    ("discriminator", "labels"),
    [("multi-class", [1, 2, 1, 2, 0, 0]), ("conditional", [1, 1, 0, 0, 1, 1, 0, 0])],
)
def test_the_discriminators_labels(discriminator, labels):
    network, lesson = untrained(discriminator=discriminator)
    head = network.discriminator.head
    head.weight.data.zero_()
    head.bias.data.copy_(torch.tensor([0.0, 1.0, 3.0, 7.0])[: head.out_features])
    loss = network.discriminator_loss(lesson)
    assert loss.item() == pytest.approx(-head.bias.log_softmax(0)[labels].sum().item() / 2)
    loss.backward()
    assert all(weight.grad is None for weight in network.generator.parameters())


@pytest.mark.parametrize(("positions", "longest"), [(4, 4), (5, 5)])
def test_only_telling_words_are_swapped_and_for_the_donors(positions, longest):
    # Words 2 and 3 are neutral, and 4, 5 and 6 each belong to one style.
    swap = WordSwapper([[[2, word, 3]] * 5000 for word in (4, 5, 6)], 7, positions)
    own = torch.zeros(2000, dtype=torch.long)
    torch.manual_seed(0)
    noised = swap(Batch.of([[2, 4, 3]] * 2000, own.device), own, own + 2, share=0.5)
    rows = [ids[mask].tolist() for ids, mask in zip(*noised, strict=True)]
    assert {tuple(word for word in row if word not in (4, 6)) for row in rows} == {(2, 3, END)}
    assert fmean(4 in row for row in rows) == pytest.approx(0.5, abs=0.04)
    assert (min(map(len, rows)), max(map(len, rows))) == (3, longest)
    assert {row[-1] for row in rows} == {END}


def test_a_nan_stops_the_run_and_keeps_the_last_checkpoint(artefacts, tmp_path, monkeypatch):
    losses = AdversarialTask.losses

    def poisoned(task, step):
        if step == 5:
            task.network.generator.styles.data.fill_(torch.nan)
        return losses(task, step)

    monkeypatch.setattr(AdversarialTask, "losses", poisoned)
    settings = adversarial(steps=8, pretraining_steps=2, validate_every=4)
    with pytest.raises(TstError, match="diverged at step 6"):
        toy.train_method("style-transformer", artefacts, tmp_path, settings, {"ratio": 1.0})
    (checkpoint,) = (path for path in (tmp_path / "work").iterdir() if path.is_dir())
    kept = read_checkpoint(checkpoint)
    assert kept.progress.step == 4
    assert all(weight.isfinite().all() for weight in kept.groups["weights"].values())
