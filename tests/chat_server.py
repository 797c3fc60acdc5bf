"""A real chat server on loopback: `transformers serve` with a small model."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from huggingface_hub import snapshot_download

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CONTEXT_TOKENS = 512
START_SECONDS = 300


@contextmanager
def real_chat(folder):
    """Yields the URL of a server whose only model is `MODEL`, and whose log is in `folder`."""
    try:
        snapshot_download(MODEL, allow_patterns=["*.json", "merges.txt", "model.safetensors"])
    except OSError as error:
        pytest.skip(f"needs {MODEL} from the hub: {error}")
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", MODEL]
    # With port 0 the server picks a free one itself, so nothing else can take it meanwhile.
    command += ["--host", "127.0.0.1", "--port", "0", "--max-model-len", str(CONTEXT_TOKENS)]
    command += ["--device", "cpu", "--dtype", "float32"]
    settings = {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_UPDATE_CHECK": "1", "OMP_NUM_THREADS": "1"}
    log = folder / "server.log"
    with log.open("w") as out:
        process = subprocess.Popen(command, stdout=out, stderr=out, env=os.environ | settings)
    try:
        deadline = time.monotonic() + START_SECONDS
        while not (started := re.search(r"running on (http://[\d.:]+) ", log.read_text())):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield started[1]
    finally:
        process.terminate()
        try:
            process.wait(30)
        finally:
            process.kill()
