"""`tst train` and DVC, killed or disturbed while they train."""

import os
import shutil
import subprocess
import sys

import psutil
import pytest

from tests import toy
from tests.command import tst
from tests.full_disk import room_for
from tests.project import Project, make_project, stages_run, tiny_params
from tests.waiting import wait_until
from tst.attributes.classifier_training import train_classifier
from tst.config import read_yaml
from tst.errors import TstError
from tst.storage.digests import digest_files_in
from tst.storage.files import write_json
from tst.training.budget import Budget
from tst.training.schedule import FineTuning
from tst.watchdog import has_ended

STAGE = "train_classifier@demo"
RATE = "profiles.quick.classifier.learning_rate"


def test_tst_train_goes_on_after_a_kill_to_the_same_model(own_files, tmp_path, monkeypatch):
    monkeypatch.setenv("TST_CACHE", str(tmp_path / "cache"))
    command = f"train {own_files}/data.csv --params {own_files}/params.yaml --method b-gst"
    command += f" --device cpu --out {tmp_path}/"
    assert tst(command + "whole").status == 0
    with subprocess.Popen([sys.executable, "-m", "tst", *f"{command}broken".split()]) as killed:
        wait_until(lambda: any(tmp_path.glob("cache/training/*/.checkpoints/*/b-gst-*/state.*")))
        killed.kill()
    outcome = tst(command + "broken")
    assert "b-gst: resuming from step" in outcome.error
    assert "delete-transformer on" not in outcome.error
    assert digest_files_in(tmp_path / "broken") == digest_files_in(tmp_path / "whole")


@pytest.mark.parametrize("change", [None, "settings", "seed", "data"])
def test_only_the_same_training_resumes(artefacts, bert, tmp_path, capsys, change):
    tokens, out = shutil.copytree(artefacts["tokens"], tmp_path / "tokens"), tmp_path / "out"
    settings, seed = toy.fine_tuning(bert, steps=2), 0
    # The checkpoint stays, because the model cannot be saved.
    out.write_text("in the way")
    with pytest.raises(TstError):
        train_classifier(tokens, Budget(FineTuning(**settings)), seed, tmp_path / "work", out)
    out.unlink()
    settings["warmup"] += 0.1 * (change == "settings")
    if change == "data":
        write_json(tokens / "train.json", {s: lines[1:] for s, lines in toy.CORPUS.items()})
    train_classifier(
        tokens, Budget(FineTuning(**settings)), int(change == "seed"), tmp_path / "work", out
    )
    assert ("resuming" in capsys.readouterr().out) == (change is None)


def test_a_disk_that_fills_while_a_model_is_saved_spares_the_earlier_one(artefacts, bert, tmp_path):
    out, work = tmp_path / "out", tmp_path / "work"
    arguments = (
        artefacts["tokens"],
        Budget(FineTuning(**toy.fine_tuning(bert, steps=2))),
        0,
        work,
        out,
    )
    out.write_text("in the way")
    with pytest.raises(TstError):
        train_classifier(*arguments)
    out.unlink()
    earlier = digest_files_in(shutil.copytree(artefacts["classifier"], out))
    with pytest.raises(TstError, match=r"Cannot write .*out: .*too large"), room_for(5000):
        train_classifier(*arguments)
    assert digest_files_in(out) == earlier
    assert any(work.glob("*/state.safetensors"))


@pytest.fixture(scope="module")
def tokenized(tmp_path_factory):
    params = tiny_params(tmp_path_factory.mktemp("models"))
    params["methods"] = ["copy"]
    # More than any test waits for.
    params["corpora"]["demo"]["steps"] = {"classifier": 10**6}
    project = make_project(tmp_path_factory.mktemp("project"), params)
    project.run("dvc repro tokenize@demo && git add . && git commit -qm tokens")
    return project


@pytest.fixture
def project(tokenized, tmp_path):
    return Project(shutil.copytree(tokenized.root, tmp_path / "copy"))


@pytest.fixture
def train(project):
    """Starts DVC, and returns once there is a new checkpoint."""
    started = []

    def checkpoints():
        return set(project.root.glob(".checkpoints/demo/*/state.safetensors"))

    def train(until=None):
        project.run("dvc repro check@demo")
        earlier, dvc = checkpoints(), project.start("repro", "--single-item", STAGE)
        started.append(psutil.Process(dvc.pid))
        is_there = until or (lambda: checkpoints() - earlier)
        wait_until(lambda: is_there() or dvc.poll() is not None)
        assert dvc.poll() is None, output(project)
        below = started[-1].children(recursive=True)
        started.extend(below)
        return dvc, below

    yield train
    for process in started:
        if not has_ended(process):
            process.kill()


def output(project):
    return (project.root / "output.txt").read_text()


@pytest.mark.parametrize("processes", [1, 2])
def test_trainers_end_with_dvc_and_the_next_run_resumes(project, train, processes):
    project.set("hardware.processes", processes)
    dvc, trainers = train()
    dvc.kill()
    dvc.wait()
    wait_until(lambda: all(map(has_ended, trainers)))
    assert "DVC has ended" in output(project)
    train(until=lambda: "resuming from step" in output(project))


def test_an_edit_to_its_code_fails_the_stage_and_leaves_the_lock_file_alone(project, train):
    locked = (project.root / "dvc.lock").read_bytes()
    dvc, _ = train()
    project.edit("tst/training/loop.py")
    assert dvc.wait(300) != 0
    assert "tst/training/loop.py changed while" in output(project)
    assert (project.root / "dvc.lock").read_bytes() == locked
    train()
    assert "resuming" not in output(project)


def test_a_stage_refuses_parameters_other_than_those_that_dvc_would_record(project):
    locked = (project.root / "dvc.lock").read_bytes()
    project.set(RATE, 0.01)
    printed = project.run(f"dvc repro --single-item {STAGE}", succeeds=False)
    assert f"params.yaml has changed for {STAGE} since it was checked" in printed
    assert (project.root / "dvc.lock").read_bytes() == locked


def test_a_lock_file_cut_by_a_kill_costs_no_training(project):
    project.set("corpora.demo.steps.classifier", 3)
    project.run(f"dvc repro {STAGE}")
    trained = digest_files_in(project.root / "models")
    os.truncate(project.root / "dvc.lock", 200)
    assert STAGE not in stages_run(project.run(f"git checkout dvc.lock && dvc repro {STAGE}"))
    assert digest_files_in(project.root / "models") == trained
    assert STAGE in read_yaml(project.root / "dvc.lock")["stages"]


@pytest.mark.parametrize("way", ["--temp", "--queue"])
def test_an_experiment_imports_its_own_copy_of_the_library(project, way):
    with (project.root / "tst/attributes/classifier_training.py").open("a") as file:
        file.write(f"open('{project.root}-imported', 'a').write(__file__ + '\\n')\n")
    changes = "-S corpora.demo.steps.classifier=3 -S seed=5"
    project.run(f"dvc exp run {way} -n trial {STAGE} {changes}")
    if way == "--queue":
        # DVC's worker may outlive the command, and would hold a pipe open for ever.
        project.run("dvc exp run --run-all > output.txt 2>&1 && dvc queue stop")
    imported = project.root.with_name("copy-imported").read_text().split()
    assert imported
    assert all(path.startswith(f"{project.root}/.dvc/tmp/exps/") for path in imported)
    commit = project.run("git for-each-ref 'refs/exps/*/*/trial'").split()[0]
    assert "seed: 5" in project.run(f"git show {commit}:dvc.lock")
