"""Choosing a device, and training in processes that the library starts itself."""

import subprocess
import sys

import pytest
import torch
from transformers import AutoModel

import tst as library
from tests import own_text, toy
from tests.command import tst
from tst.attributes.classifier_training import train_classifier
from tst.chat.local import LocalChat
from tst.errors import TstError
from tst.storage.files import write_json, write_lines
from tst.storage.model_folder import read_model
from tst.training.budget import Budget
from tst.training.devices import find_device
from tst.training.hardware import Hardware, using
from tst.training.pretrained import load_network
from tst.training.schedule import FineTuning

TWO = Hardware(device="cpu", processes=2)
ABSENT = [name for name in ("cuda", "mps") if not getattr(torch, name).is_available()]


@pytest.mark.parametrize("device", [*ABSENT, "gpu"])
def test_an_absent_device_is_refused_before_any_work(own_files, tmp_path, device):
    message = "unknown device 'gpu'" if device == "gpu" else f"{device} was asked for"
    for command in (f"train {own_files}/data.csv --out {tmp_path}/m", "transfer m --to happy"):
        outcome = tst(f"{command} --device {device}")
        assert outcome.status == 1
        assert message in outcome.error
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
@pytest.mark.parametrize(("device", "announcements"), [("auto", 1), ("cpu", 0)])
def test_falling_back_on_the_cpu_is_announced_once(device, announcements):
    program = (
        "from tst.training import devices, hardware\n"
        f"hardware.wanted_hardware.set(hardware.Hardware(device='{device}'))\n"
        "print(devices.choose_device(), devices.choose_device())"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout == "cpu cpu\n"
    assert done.stderr.count("runs on the CPU") == announcements


def test_no_network_may_fetch_kernels_from_the_hub(bert, llama):
    """transformers fetches them only once a network is on a GPU, but decides as it loads one."""
    assert not load_network(AutoModel, bert).use_kernels
    assert not LocalChat(str(llama)).network.use_kernels


def test_a_gpu_that_torch_lists_but_cannot_run_is_passed_over(monkeypatch, logged):
    def fail(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available\nMore advice.")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", fail)
    uncached = find_device.__wrapped__
    assert uncached(Hardware()).type == "cpu"
    assert "(CUDA error: no kernel image is available), so this runs on the CPU" in logged.text
    with pytest.raises(TstError, match="cannot run on this machine's GPU"):
        uncached(Hardware(device="cuda"))


def test_two_processes_write_one_model_and_one_progress_bar(artefacts, bert, tmp_path, capsys):
    settings = FineTuning(**toy.fine_tuning(bert, steps=4, validate_every=2))
    with using(TWO):
        train_classifier(
            artefacts["tokens"], Budget(settings), 0, tmp_path / "work", tmp_path / "out"
        )
    assert read_model(tmp_path / "out").scores["step"] in (2, 4)
    assert {path.name for path in tmp_path.iterdir()} == {"work", "out"}
    assert [path for path in (tmp_path / "work").iterdir() if path.suffix != ".lock"] == []
    assert capsys.readouterr().err.count(" 0/4 ") == 1


def test_a_fault_in_two_processes_is_one_plain_error(artefacts, bert, tmp_path, capsys):
    settings = FineTuning(**toy.fine_tuning(bert, batch_size=1))
    with using(TWO), pytest.raises(TstError, match="2 processes cannot share a batch_size of 1"):
        train_classifier(
            artefacts["tokens"], Budget(settings), 0, tmp_path / "work", tmp_path / "out"
        )
    assert "Traceback" not in capsys.readouterr().err


@pytest.mark.cuda
def test_more_processes_than_gpus_are_refused():
    with pytest.raises(TstError, match="each needs a cuda device"):
        find_device(Hardware(processes=torch.cuda.device_count() + 1))


@pytest.mark.cuda
def test_a_model_rewrites_alike_on_both_devices(own_model):
    on_cpu, on_gpu = (library.load(own_model[0], device=name) for name in ("cpu", "cuda"))
    assert on_gpu.transfer(own_text.HARD, "happy") == on_cpu.transfer(own_text.HARD, "happy")


@pytest.mark.cuda
@pytest.mark.filterwarnings("ignore:This training does not use")
def test_a_student_trains_on_a_gpu_and_rewrites_as_on_the_cpu(gpt2, bart, tmp_path):
    pairs = zip(toy.CORPUS["angry"], toy.CORPUS["happy"], strict=True)
    write_lines(tmp_path / "pairs.csv", ["angry,happy", *map(",".join, pairs)])
    params = own_text.small_params(gpt2, bart, steps=200)
    params["paired"]["transfer"]["precision"] = "float32"
    write_json(tmp_path / "params.yaml", params)
    options = {"pairs": "angry,happy", "params": tmp_path / "params.yaml", "device": "cuda"}
    on_gpu = library.train(tmp_path / "pairs.csv", tmp_path / "model", **options)
    on_cpu, sentences = library.load(tmp_path / "model", device="cpu"), toy.CORPUS["angry"][::12]
    rewrites = on_gpu.transfer(sentences, "happy")
    assert rewrites != sentences and rewrites == on_cpu.transfer(sentences, "happy")


@pytest.mark.cuda
def test_a_local_chat_model_runs_on_a_gpu(llama):
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_allocated()
    answers = library.prompt(["My tea is vile.", "Foul!"], to="positive", llm=llama, device="cuda")
    assert len(answers) == 2 and torch.cuda.max_memory_allocated() > before
