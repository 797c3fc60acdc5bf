"""Describes the commit and the hardware that made a result."""

import os
import platform
import re
import subprocess
import sys
from pathlib import Path
from typing import Any


def describe_commit() -> dict[str, Any]:
    changes = _git("status", "--porcelain", "--", "tst", "stages")
    return {"commit": _git("rev-parse", "HEAD"), "uncommitted_code": bool(changes)}


def describe_hardware() -> str:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    hardware = f"{_processor()}, {cores} {'core' if cores == 1 else 'cores'}"
    # Not imported here: a step that never loaded torch used no GPU.
    torch = sys.modules.get("torch")
    if torch and torch.cuda.is_initialized():
        hardware += f", {torch.cuda.get_device_name()}"
    return hardware


def _processor() -> str:
    details = Path("/proc/cpuinfo")
    named = details.exists() and re.search(r"model name\s*: (.+)", details.read_text())
    return named[1] if named else platform.processor() or platform.machine()


def _git(*arguments: str) -> str | None:
    try:
        done = subprocess.run(["git", *arguments], capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    return done.stdout.strip()
