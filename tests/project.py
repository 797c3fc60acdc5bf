"""A copy of the project with tiny models, in which DVC runs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from ruamel.yaml import YAML

from tests import plugin, tiny_models
from tst.config import read_yaml
from tst.corpus.demo.generator import generate_demo
from tst.storage.digests import ROOT
from tst.storage.files import atomic_file

LEARNED = ["style-transformer", "ale", "b-gst", "g-gst", "editor"]
COPIED = [
    "tst",
    "corpora",
    "plugins",
    "readings",
    "data/README.md",
    "stages",
    "scripts",
    "dvc.yaml",
    ".dvc/config",
    ".dvcignore",
    ".gitignore",
]
ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if not name.startswith("GIT_")},
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "DVC_NO_ANALYTICS": "1",
    "HF_HUB_OFFLINE": "1",
    "PYTHONUNBUFFERED": "1",
    # An empty mirror, so that no fault can start a real download.
    "TST_MIRROR": os.devnull,
    # Bytecode must be written, to show that it makes no stage stale.
    "PYTHONDONTWRITEBYTECODE": "",
    **{f"GIT_{role}_NAME": "test" for role in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{role}_EMAIL": "test@example.invalid" for role in ("AUTHOR", "COMMITTER")},
}


class Project:
    def __init__(self, root):
        self.root = root

    @property
    def environment(self):
        example = self.root / "plugins/sign-off"
        return ENVIRONMENT | {"TST_CACHE": f"{self.root}-cache", "PYTHONPATH": str(example)}

    def run(self, command, succeeds=True):
        done = subprocess.run(
            command, shell=True, cwd=self.root, env=self.environment, capture_output=True, text=True
        )
        assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
        return done.stdout if succeeds else done.stdout + done.stderr

    def start(self, *arguments):
        """DVC itself, with no shell around it."""
        with (self.root / "output.txt").open("w") as output:
            return subprocess.Popen(
                ["dvc", *arguments],
                cwd=self.root,
                env=self.environment,
                stdout=output,
                stderr=output,
            )

    def repro(self):
        return stages_run(self.run("dvc repro"))

    def set(self, key, value):
        params = block = read_yaml(self.root / "params.yaml")
        *parents, last = key.split(".")
        for parent in parents:
            block = block[parent]
        block[last] = value
        with atomic_file(self.root / "params.yaml") as partial:
            YAML().dump(params, partial)

    def edit(self, path):
        with (self.root / path).open("a") as file:
            file.write("# edited\n")


def stages_run(output):
    return {line.split("'")[1] for line in output.splitlines() if line.startswith("Running stage")}


def tiny_params(models):
    lines = generate_demo()["dev.positive"]
    bert = tiny_models.save_bert(models / "bert", lines)
    gpt2 = tiny_models.save_gpt2(models / "gpt2", lines)
    # The release's file, less two blocks that stand for those that a later version adds.
    params = read_yaml(ROOT / "tests/release/params.yaml")
    del params["profiles"]["quick"]["head"], params["profiles"]["quick"]["template"]
    params |= {"datasets": ["demo"], "profile": "quick"}
    params["hardware"] = {"device": "cpu", "processes": 1}
    params["methods"] = ["copy", "template", *LEARNED, "sign-off"]
    neural = params["judges"]["neural"]
    neural |= {"sentiment_model": None, "sentence_encoder": bert, "language_model": gpt2}
    neural["style_tuning"] |= {"model": bert, "steps": 2}
    neural["fluency_tuning"] |= {"model": gpt2, "steps": 2}
    params["corpora"]["demo"]["judges"] = {}
    params["corpora"]["demo"]["steps"] = {"classifier": 6, "g-gst": 4}
    quick = params["profiles"]["quick"]
    quick["classifier"] |= {"model": bert, "validate_every": 3}
    quick["language_model"] |= {"steps": 3}
    quick["delete"] |= {"sentences_per_style": 100, "min_confidence": 0.0}
    for method in ("b-gst", "g-gst"):
        quick[method]["train"] |= {"model": gpt2, "steps": 6, "validate_every": 3}
        quick[method]["transfer"]["beams"] = 2
        quick[method]["sweep"] = {"gamma": [0.1, 0.5]}
    tiny = {"width": 16, "feed_forward": 16, "layers": 1, "min_count": 200, "steps": 6}
    tiny |= {"validate_every": 3, "dev_sentences_per_style": 5}
    quick["style-transformer"]["train"] |= tiny | {"pretraining_steps": 4}
    quick["style-transformer"]["sweep"] = {"ratio": [0, 1]}
    quick["ale"]["train"] |= tiny
    t5 = tiny_models.save_t5(models / "t5", lines)
    quick["editor"]["train"] |= {"model": t5, "steps": 6, "validate_every": 3}
    quick["editor"]["sweep"] = {"boldness": [0.3, 3]}
    quick["probe"]["sentences_per_style"] = 5
    trainers = [neural["style_tuning"], neural["fluency_tuning"], quick["classifier"]]
    trainers += [quick["language_model"], *(quick[method]["train"] for method in LEARNED)]
    for block in trainers:
        block["mixed_precision"] = False
    return params


def make_project(root, params):
    for folder in (".dvc", "data"):
        (root / folder).mkdir()
    for name in COPIED:
        copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
        copy(ROOT / name, root / name)
    plugin.register_example(root / "plugins/sign-off")
    (root / ".dvc/.gitignore").write_text("/config.local\n/tmp\n/cache\n")
    YAML().dump(params, root / "params.yaml")
    project = Project(root)
    project.run("git init -q && git add . && git commit -qm code")
    return project
