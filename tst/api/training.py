"""`tst.train`."""

import logging
import os
import shutil
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from tst.api.model import StyleModel
from tst.api.paths import StrPath
from tst.config import parse, read_yaml
from tst.corpus.labelled import read_labelled
from tst.errors import TstError
from tst.storage.cache import cache_folder
from tst.storage.digests import digest_file, digest_value
from tst.storage.model_folder import check_replaceable
from tst.storage.source_code import ROOT
from tst.training.devices import find_device
from tst.training.hardware import Hardware, using
from tst.workflow.package import package
from tst.workflow.params import check_profile
from tst.workflow.prepare_own import prepare_own
from tst.workflow.train_model import train_model
from tst.workflow.try_model import try_model

DEFAULT_METHOD = "editor"
_log = logging.getLogger(__name__)


def train(
    data: StrPath,
    out: StrPath,
    *,
    method: str | None = None,
    profile: str = "cpu",
    text_column: str | None = None,
    style_column: str | None = None,
    seed: int = 0,
    params: StrPath | None = None,
    device: str | None = None,
) -> StyleModel:
    """Train on a table of texts and styles, or a folder of files, and save the model in `out`."""
    columns = text_column, style_column
    train_and_try(Path(data), Path(out), method, profile, columns, seed, params, device)
    return StyleModel(out, device=_hardware(_read_params(params), device).device)


def train_and_try(
    data: Path,
    out: Path,
    method: str | None,
    profile: str,
    columns: tuple[str | None, str | None],
    seed: int,
    params: StrPath | None,
    device: str | None,
) -> list[str]:
    """Returns a few rewrites of held-out sentences."""
    method = method or DEFAULT_METHOD
    content = _read_params(params)
    settings, hardware = check_profile(content, profile, method, seed), _hardware(content, device)
    _check_destination(out)
    by_style = read_labelled(data, *columns)
    code = [digest_file(path) for path in sorted((ROOT / "tst").rglob("*.py"))]
    # The same command finds the same folder, and goes on where it was interrupted.
    made_from = by_style, settings, method, seed, code, find_device(hardware).type
    work = cache_folder() / "training" / digest_value([*made_from, hardware.processes])[:16]
    lock = FileLock(work.with_suffix(".lock"), timeout=0)
    try:
        with lock, using(hardware), redirect_stdout(sys.stderr):
            counts = prepare_own(by_style, True, work / "text", work / "test")
            for split, sizes in counts.items():
                _log.info(f"{split}: {', '.join(f'{n:,} {style}' for style, n in sizes.items())}")
            made = train_model(method, settings, sum(counts["train"].values()), seed, work)
            decoding = settings[method]["transfer"]
            package(made["trained"], made, decoding, work / "model")
            scores, examples = try_model(work / "model", made["text"], work / "test", work)
            package(made["trained"], made, decoding, out, scores)
            shutil.rmtree(work)
    except Timeout as error:
        raise TstError("The same training is running in another process.") from error
    return examples


def _hardware(params: dict[str, Any], device: str | None) -> Hardware:
    return parse(Hardware, params.get("hardware", {}), "hardware").on(device)


def _read_params(path: StrPath | None) -> dict[str, Any]:
    # A wheel carries the checkout's params.yaml.
    packaged = ROOT / "tst" / "params.yaml"
    return read_yaml(
        Path(path) if path else packaged if packaged.exists() else ROOT / "params.yaml"
    )


def _check_destination(out: Path) -> None:
    """Before the training, not after it."""
    try:
        check_replaceable(out)
    except TstError as error:
        raise TstError(f"Will not overwrite {out}: {error}") from error
    parent = next(folder for folder in out.resolve().parents if folder.exists())
    if not parent.is_dir() or not os.access(parent, os.W_OK):
        raise TstError(f"Cannot write {out}: {parent} is not a folder that you may write to.")
