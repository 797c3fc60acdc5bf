"""Trains every method's tiny model and notes its rewrites: python -m tests.release.record FOLDER

It uses only what the release documents, so it runs there too. `models.tar.xz` and `rewrites.json`
beside this file are what it wrote in a checkout of the release, and are never made again.

On one machine, `digests.json` shows whether a change to the code has moved any weight.
"""

import hashlib
import json
import sys
import tarfile
from contextlib import chdir
from pathlib import Path

from ruamel.yaml import YAML

import tst
from tests import own_text, tiny_models, toy

METHODS = ["copy", "retrieve-only", "template", "style-transformer", "ale", "b-gst", "g-gst"]
METHODS += ["editor"]
TEXTS = [
    "The soup was vile.",
    "My coat is GRIM! This tea is plain.",
    "my desk is lovely !",
    own_text.HARD,
    "",
]
CALLS = [
    {"to": "happy"},
    {"to": "calm", "source": "angry", "strength": 1.0},
    {"to": "angry", "source": "other", "strength": 0.3},
]


def rewrite(folder):
    model = tst.load(folder, device="cpu")
    return [[list(one) for one in model.rewrite(TEXTS, **call)] for call in CALLS]


def write_inputs(folder):
    saves = (tiny_models.save_bert, tiny_models.save_gpt2, tiny_models.save_t5)
    # Relative, since a model's settings name the folder that it started from.
    own_text.write_own_files(folder, *(save(Path(save.__name__[5:]), toy.LINES) for save in saves))
    params = YAML().load(folder / "params.yaml")
    cpu = params["profiles"]["cpu"]
    # Values that the release leaves as they are on so small a corpus.
    cpu["delete"]["min_confidence"] = 0.0
    cpu["classifier"]["steps"] = 120
    learned = [cpu[method]["train"] for method in METHODS[3:]]
    for block in (cpu["classifier"], *learned):
        block |= {"validate_every": block["steps"] // 4, "mixed_precision": False}
    YAML().dump(params, folder / "params.yaml")


def digest(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def without_owner(entry):
    return entry.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


def main():
    write_inputs(Path())
    for method in METHODS:
        data = own_text.data_for(method)
        tst.train(data, f"models/{method}", method=method, params="params.yaml", device="cpu")
    rewrites = {method: rewrite(f"models/{method}") for method in METHODS}
    files = sorted(path for path in Path("models").rglob("*") if path.is_file())
    digests = {str(path): digest(path) for path in files}
    for name, content in (("rewrites", rewrites), ("digests", digests)):
        Path(f"{name}.json").write_text(json.dumps(content, ensure_ascii=False) + "\n", "utf-8")
    with tarfile.open("models.tar.xz", "w:xz") as archive:
        archive.add("models", filter=without_owner)


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(parents=True)
    with chdir(sys.argv[1]):
        main()
