"""Trains everything briefly on the toy corpus: python -m tests.every_trainer MODE PLAN OUT

`whole` runs through. `killed` kills each trainer after every checkpoint, and starts it again.
`ranks` is for torchrun, and notes each rank's weights after every step.
"""

import hashlib
import itertools
import multiprocessing
import random
import signal
import sys
import time
from functools import partial
from pathlib import Path
from pkgutil import resolve_name

# Loaded once here, and not again in every fork.
import torch._dynamo  # noqa: F401
from safetensors.torch import save

from tests import tiny_models, toy  # noqa: F401
from tests.waiting import wait_until
from tst.attributes.classifier_training import train_classifier
from tst.attributes.language_training import train_language_model
from tst.config import read_yaml
from tst.evaluation.settings import FLUENCY, STYLE
from tst.evaluation.tuning import tune_judges
from tst.methods.model import Model
from tst.methods.registry import find_method
from tst.storage.digests import ROOT
from tst.storage.files import read_json, write_json
from tst.training import ranks
from tst.training.batches import BalancedBatches
from tst.training.budget import Budget
from tst.training.hardware import Hardware, using
from tst.training.loop import Run
from tst.training.schedule import FineTuning, LanguageSettings

METHODS = ["style-transformer", "ale", "b-gst", "g-gst", "editor"]
# An odd batch, which two ranks cannot share evenly.
BRIEF = {"steps": 16, "validate_every": 9, "batch_size": 7, "dev_sentences_per_style": 3}


def make_plan(artefacts, bert, gpt2, t5, device="cpu", **changes):
    brief, cpu = BRIEF | changes, read_yaml(ROOT / "params.yaml")["profiles"]["cpu"]
    own = {
        "style-transformer": toy.from_scratch(pretraining_steps=6, dropout=0.1),
        "ale": toy.from_scratch(),
        "b-gst": toy.fine_tuning(gpt2),
        "g-gst": toy.fine_tuning(gpt2, dropout=0.1),
        "editor": toy.editor(t5),
    }
    return {
        "device": device,
        "artefacts": {name: str(path) for name, path in artefacts.items()},
        "classifier": toy.fine_tuning(bert) | brief,
        "language": toy.LANGUAGE | brief,
        "fluency": toy.fine_tuning(gpt2) | brief,
        "train": {name: cpu[name]["train"] | own[name] | brief for name in METHODS},
        "transfer": {name: cpu[name]["transfer"] for name in METHODS},
    }


def trainers(plan, out):
    made = {name: Path(path) for name, path in plan["artefacts"].items()}
    tokens, tuning = made["tokens"], Budget(FineTuning(**plan["classifier"]))
    judges = {STYLE: tuning, FLUENCY: Budget(FineTuning(**plan["fluency"]))}
    language = Budget(LanguageSettings(**plan["language"]))
    steps = {
        "classifier": (train_classifier, tokens, tuning, 0),
        "language-model": (train_language_model, tokens, made["classifier"], language, 0),
        "judges": (tune_judges, tokens, made["traits"], judges, False),
    }
    for name in METHODS:
        steps[name] = (toy.train_weights, name, made, plan["train"][name])
    return {
        name: partial(step, *arguments, out / "checkpoints", out / "trained" / name)
        for name, (step, *arguments) in steps.items()
    }


def rewrite(plan, out):
    made, rewrites = {name: Path(path) for name, path in plan["artefacts"].items()}, {}
    for name in METHODS:
        toy.package_method(name, out / "trained" / name, made, plan["transfer"][name], out / name)
        rewrites[name] = Model(out / name).transfer(toy.CORPUS["angry"][::12], "happy", "angry")
    write_json(out / "rewrites.json", rewrites)


def kill_after_each_checkpoint(trainer, folder, delays):
    def checkpoints():
        try:
            return {(path, path.stat().st_mtime_ns) for path in folder.rglob("state.safetensors")}
        except FileNotFoundError:
            return set()

    def train():
        save_run, saves = Run.save, itertools.count(1)

        def save_and_wait(run):
            save_run(run)
            # A tiny trainer could otherwise finish before it is killed, and never resume.
            if next(saves) > 1:
                signal.pause()

        Run.save = save_and_wait
        trainer()

    while True:
        earlier, child = checkpoints(), multiprocessing.get_context("fork").Process(target=train)
        child.start()
        wait_until(lambda: checkpoints() - earlier or not child.is_alive())  # noqa: B023
        time.sleep(delays.uniform(0, 0.02))
        child.kill()
        child.join()
        assert child.exitcode in (0, -9)
        if child.exitcode == 0:
            return


def note_weights():
    take_step, digests = Run.take_step, []

    def take_step_and_note(run):
        take_step(run)
        weights = {name: weight.cpu().clone() for name, weight in run.network.state_dict().items()}
        digests.append(hashlib.sha256(save(weights)).hexdigest())

    Run.take_step = take_step_and_note
    return digests


def main(mode, plan, out):
    if mode == "ranks":
        ranks.join()
        out, weights = out / str(ranks.rank()), note_weights()
        batches = BalancedBatches([range(700)], BRIEF["batch_size"], seed=0)
        write_json(out / "epoch.json", [n for step in range(100) for _, n in batches[step]])
    for name in METHODS:
        # Imported before any fork.
        resolve_name(find_method(name).train)
    for trainer in trainers(plan, out).values():
        if mode == "killed":
            kill_after_each_checkpoint(trainer, out / "checkpoints", random.Random(0))
        else:
            trainer()
    if mode == "ranks":
        write_json(out / "weights.json", weights)
        ranks.leave()
    else:
        rewrite(plan, out)


if __name__ == "__main__":
    given = read_json(Path(sys.argv[2]))
    with using(Hardware(device=given["device"])):
        main(sys.argv[1], given, Path(sys.argv[3]))
