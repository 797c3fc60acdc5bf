"""Every trainer and rewriter on a simulated GPU, where mixing two devices is an error."""

import pytest
import torch
from transformers.generation.utils import DeferredStopCheck

import tst as library
from tests import own_text, toy
from tests.every_trainer import make_plan, rewrite, trainers
from tests.second_device import DEVICE, SecondDevice
from tst.storage.files import read_json, write_json, write_lines
from tst.training.devices import find_device
from tst.training.hardware import Hardware, using

pytestmark = pytest.mark.filterwarnings("ignore:This training does not use")


@pytest.fixture
def simulated(monkeypatch):
    monkeypatch.setattr(torch.mps, "is_available", lambda: True)
    # On a real mps, `generate` waits on the device's own events.
    monkeypatch.setattr(DeferredStopCheck, "is_supported", lambda *_, **__: False)
    with SecondDevice() as mode, using(Hardware(device=DEVICE.type)):
        yield mode
    find_device.cache_clear()


@pytest.mark.parametrize(
    "mistake",
    [
        lambda there, here: there + here,
        lambda there, here: torch.cat([there[1:].detach(), here]),
        lambda there, here: torch.nn.Linear(2, 2)(there),
        lambda there, here: torch.nn.Linear(2, 2).to(DEVICE)(here),
        lambda there, here: here[there.long()],
        lambda there, here: here.__setitem__([0, 1], there),
        lambda there, here: there * there.cpu(),
        lambda there, here: there.numpy(),
    ],
)
def test_the_simulation_refuses_what_a_gpu_would(simulated, mistake):
    there, here = torch.ones(2, device=DEVICE), torch.ones(2)
    assert (there[here.long()] * here[0] + here.to(there.device)).cpu().numpy().tolist() == [2, 2]
    with pytest.raises((RuntimeError, TypeError), match="CPU"):
        mistake(there, here)


def test_the_word_level_methods_and_the_judges(artefacts, bert, gpt2, t5, tmp_path, simulated):
    plan = make_plan(artefacts, bert, gpt2, t5, steps=8, validate_every=8)
    for trainer in trainers(plan, tmp_path).values():
        before = simulated.operations
        trainer()
        assert simulated.operations > before + 100
    rewrite(plan, tmp_path)
    for method, rewrites in read_json(tmp_path / "rewrites.json").items():
        assert all(rewrites)
        model = library.load(tmp_path / method, device=DEVICE.type)
        assert model.rewrite("My tea is vile.", "happy", alternatives=2)[0].probability is not None


def test_a_student_and_the_scores_of_tst_train(gpt2, bart, tmp_path, simulated):
    pairs = zip(toy.CORPUS["angry"], toy.CORPUS["happy"], strict=True)
    write_lines(tmp_path / "pairs.csv", ["angry,happy", *map(",".join, pairs)])
    write_json(tmp_path / "params.yaml", own_text.small_params(gpt2, bart))
    options = {"pairs": "angry,happy", "params": tmp_path / "params.yaml", "device": DEVICE.type}
    model = library.train(tmp_path / "pairs.csv", tmp_path / "model", **options)
    before = simulated.operations
    model.rewrite("My tea is vile.", "happy", source="angry")
    assert simulated.operations > before + 100 and "perplexity" in model.scores


def test_a_local_chat_model(llama, simulated):
    library.prompt(["My tea is vile.", "Foul!"], to="positive", llm=llama, device=DEVICE.type)
    assert simulated.operations > 100
