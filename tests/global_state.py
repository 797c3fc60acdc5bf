"""Finds the global state that loading and using a model changes, in a process of its own."""

import csv
import logging
import os
import random
import signal
import subprocess
import sys
import warnings

import numpy as np
import torch
import transformers

import tst

# scikit-learn and torch set these as they are imported, which is not ours to prevent.
OTHERS = ("KMP_", "TORCHINDUCTOR_")


def state():
    loggers = [logging.getLogger(name) for name in ("", "tst", "transformers")]
    return {
        "environment": {key: x for key, x in os.environ.items() if not key.startswith(OTHERS)},
        "random": (random.getstate(), np.random.get_state()[1].tolist()),
        "torch's random": torch.get_rng_state().tolist(),
        "torch": (torch.get_num_threads(), torch.is_grad_enabled(), torch.get_default_dtype()),
        "precision": (torch.get_float32_matmul_precision(), torch.backends.mkldnn.enabled),
        "determinism": torch.are_deterministic_algorithms_enabled(),
        "logging": [(logger.level, list(logger.handlers)) for logger in loggers],
        "progress bars": transformers.logging.is_progress_bar_enabled(),
        "warnings": (warnings.showwarning, warnings.formatwarning),
        "process": (signal.getsignal(signal.SIGTERM), sys.stdout, csv.field_size_limit()),
    }


def changed_state(folder):
    command = [sys.executable, "-m", "tests.global_state", folder]
    given = {key: x for key, x in os.environ.items() if key in ("PATH", "HOME", "OMP_NUM_THREADS")}
    return subprocess.check_output(command, env=given, text=True).strip()


if __name__ == "__main__":
    before = state()
    model = tst.load(sys.argv[1])
    model.transfer("My tea is vile.", model.targets[-1])
    print([name for name, value in state().items() if value != before[name]])
