"""Every trainer, in real processes: killed, data-parallel, and on a GPU."""

import os
import re
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file

from tests.every_trainer import METHODS, make_plan
from tst.storage.digests import ROOT, digest_files_in
from tst.storage.files import read_json, write_json

TORCHRUN = ["-m", "torch.distributed.run", "--nproc-per-node=2", "--local-addr=127.0.0.1"]
TORCHRUN += ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0"]
TRAINED = {"classifier", "language-model", "judges", *METHODS}


@pytest.fixture(scope="module")
def run(artefacts, bert, gpt2, t5, tmp_path_factory):
    def run(mode, hash_seed=1, **changes):
        out = tmp_path_factory.mktemp(mode)
        write_json(out / "plan.json", make_plan(artefacts, bert, gpt2, t5, **changes))
        command = [sys.executable, *(TORCHRUN if mode == "ranks" else [])]
        command += ["-m", "tests.every_trainer", mode, out / "plan.json", out]
        environment = {"OMP_NUM_THREADS": "1", "PYTHONUNBUFFERED": "1"}
        environment |= {"PYTHONHASHSEED": str(hash_seed), "HF_HUB_OFFLINE": "1"}
        done = subprocess.run(
            command, cwd=ROOT, env=os.environ | environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return out, done.stdout

    return run


@pytest.fixture(scope="module")
def whole(run):
    return run("whole")[0]


@pytest.fixture(scope="module")
def two_ranks(run):
    return run("ranks")[0]


@pytest.mark.skipif(sys.platform != "linux", reason="forks after loading torch")
def test_after_many_kills_every_model_and_rewrite_has_the_bytes_of_an_unbroken_run(run, whole):
    out, printed = run("killed", hash_seed=2)
    resumed = set(re.findall(r"^(.+): resuming from step", printed, re.MULTILINE))
    assert resumed >= {"delete-transformer", "language-model", "infiller", "tagger 0", *METHODS[:4]}
    assert {path.name for path in (out / "trained").iterdir()} == TRAINED
    assert digest_files_in(out / "trained") == digest_files_in(whole / "trained")
    assert read_json(out / "rewrites.json") == read_json(whole / "rewrites.json")


def test_both_ranks_have_equal_weights_after_every_step(two_ranks):
    first, second = (read_json(two_ranks / rank / "weights.json") for rank in "01")
    assert first == second
    # Nine networks of 16 steps, and the tagger's two rounds of 40.
    assert len(set(first)) == 9 * 16 + 2 * 40


def test_only_the_first_rank_writes(two_ranks, whole):
    first, alone = (digest_files_in(folder / "trained") for folder in (two_ranks / "0", whole))
    assert first.keys() == alone.keys()
    assert [path for path in (two_ranks / "1").iterdir() if path.is_dir()] == []


def test_the_ranks_share_out_an_epoch(two_ranks):
    first, second = (read_json(two_ranks / rank / "epoch.json") for rank in "01")
    assert (len(first), len(second)) == (400, 300)
    assert sorted(first + second) == list(range(700))


@pytest.mark.parametrize("name", ["classifier", "b-gst"])
def test_without_random_noise_two_ranks_learn_what_one_does(two_ranks, whole, name):
    alone, shared = (
        load_file(folder / "trained" / name / "network/model.safetensors")
        for folder in (whole, two_ranks / "0")
    )
    # The keys' biases have no true gradient, so Adam follows their rounding errors.
    matrices = [key for key, weight in alone.items() if weight.ndim == 2]
    torch.testing.assert_close(
        [shared[key] for key in matrices], [alone[key] for key in matrices], atol=2e-4, rtol=0
    )


@pytest.mark.cuda
@pytest.mark.parametrize("mixed_precision", [False, True])
def test_everything_trains_and_rewrites_on_a_gpu(run, whole, mixed_precision):
    out, _ = run("whole", device="cuda", mixed_precision=mixed_precision)
    assert all(all(lines) for lines in read_json(out / "rewrites.json").values())
    on_gpu, on_cpu = (
        read_json(folder / "trained/b-gst/model.json")["scores"]["dev_loss"]
        for folder in (out, whole)
    )
    assert on_gpu == pytest.approx(on_cpu, rel=0.05)


@pytest.mark.cuda
@pytest.mark.skipif(torch.cuda.device_count() < 2, reason="needs two GPUs")
def test_two_gpus_end_with_equal_weights(run):
    out, _ = run("ranks", device="cuda")
    assert read_json(out / "0/weights.json") == read_json(out / "1/weights.json")
