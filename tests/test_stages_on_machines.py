"""A stage that the user starts under torchrun, once on each machine."""

import shutil
import socket
from concurrent.futures import ThreadPoolExecutor

from tests.project import Project, make_project, tiny_params
from tst.storage.model_folder import read_model


def test_only_the_first_machine_writes(tmp_path_factory):
    first = make_project(
        tmp_path_factory.mktemp("first"), tiny_params(tmp_path_factory.mktemp("models"))
    )
    first.run(
        " && ".join(f"python -m stages.build {s} demo" for s in ("download", "prepare", "tokenize"))
    )
    second = Project(shutil.copytree(first.root, tmp_path_factory.mktemp("second") / "copy"))
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    command = f"torchrun --nnodes 2 --master-addr 127.0.0.1 --master-port {port} --node-rank"
    commands = [f"{command} {rank} -m stages.build train_classifier demo" for rank in (0, 1)]
    with ThreadPoolExecutor() as pool:
        list(pool.map(Project.run, (first, second), commands))
    assert read_model(first.root / "models/demo/classifier").scores["step"] in (3, 6)
    assert (first.root / "data/demo/runs/train_classifier.json").exists()
    unwritten = ["models/demo/classifier", "data/demo/runs", ".checkpoints/demo/*transformer*"]
    assert [path for pattern in unwritten for path in second.root.glob(pattern)] == []
