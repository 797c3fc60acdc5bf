"""Checks what a user asks to have trained, for `tst.train` and `tst train`."""

import math
import os
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tst.api.destinations import check_destination
from tst.api.model import StyleModel
from tst.api.train_params import CORPUS, Flags, TrainParams
from tst.config import describe_unknown, parse
from tst.corpus.catalog import OwnSource
from tst.corpus.own import read_own
from tst.errors import TstError
from tst.evaluation.settings import FASTTEXT
from tst.storage.files import StrPath
from tst.storage.model_folder import check_replaceable
from tst.workflow.artefacts import building_order
from tst.workflow.building import settings_of
from tst.workflow.checks import check_pairs
from tst.workflow.workspace import Workspace

if TYPE_CHECKING:
    from tst.api.trying import Trial


def train(
    data: StrPath,
    out: StrPath,
    *,
    method: str | None = None,
    profile: str | None = None,
    text_column: str | None = None,
    style_column: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    pairs: Sequence[str] | None = None,
    to: str | None = None,
    minutes: float | None = None,
    examples: StrPath | None = None,
    llm: str | None = None,
    url: str | None = None,
    save_pairs: StrPath | None = None,
    seed: int | None = None,
    params: StrPath | None = None,
    overrides: Mapping[str, Any] | None = None,
    device: str | None = None,
) -> StyleModel:
    """Train on a table of texts and styles, or a folder of files, and save the model in `out`.

    The arguments are those of `tst train`. `overrides` is its `--set`, from dotted keys to values.
    Returns the saved model, loaded.
    """
    source = own_source(data, text_column, style_column, pairs, encoding, sheet)
    flags = Flags(method, profile, seed, device, to, examples, llm, url)
    chosen = TrainParams(source, params, overrides or {}, flags)
    train_and_try(source, Path(out), chosen, minutes, Path(save_pairs) if save_pairs else None)
    return StyleModel(out, device=chosen.get(str, "hardware", "device"))


def own_source(
    data: StrPath,
    text_column: str | None,
    style_column: str | None,
    pairs: Sequence[str] | None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> OwnSource:
    """Return the description of a user's file. `pairs` may be the string `FROM,TO`."""
    columns = pairs.split(",") if isinstance(pairs, str) else pairs
    if columns is not None and len(columns) < 2:
        raise TstError(
            "--pairs takes the headers of two columns or more, such as --pairs rude,polite."
        )
    given = {"path": os.fspath(data), "text_column": text_column, "style_column": style_column}
    given |= {"encoding": encoding, "sheet": sheet}
    return parse(OwnSource, given | {"pairs": columns and list(columns)}, "data")


def train_and_try(
    source: OwnSource,
    out: Path,
    params: TrainParams,
    minutes: float | None = None,
    save_pairs: Path | None = None,
) -> "Trial":
    """Build what the method declares, train it, try it on held-out sentences and save it."""
    began, method = time.monotonic(), params.method
    space, artefacts = Workspace(params, CORPUS), building_order(FASTTEXT, f"model.{method}")
    settings = [settings_of(space, name) for name in artefacts]
    # Read now, so that a fault in the fluency judge's settings shows before the work.
    settings.append({"fluency": space.neural_judges.language_model})
    params.report_unused()
    check_pairs(method, source, "Name the two columns with --pairs FROM,TO.")
    _check_destination(out)
    if minutes is not None and not 0 < minutes < math.inf:
        raise TstError(f"--minutes must be above 0, not {minutes:g}.")
    if save_pairs:
        inputs = [source.path, params.find("corpora", CORPUS, "examples")]
        _check_pairs_file(save_pairs, "taught-pairs" in artefacts, inputs, out)
    texts = read_own(source)
    styles = sorted({s for pair in texts for s in pair}) if isinstance(texts, list) else list(texts)
    if space.to not in (None, *styles):
        raise TstError(f"--to: {describe_unknown('style', space.to, styles)}")

    # Imported last, since torch takes seconds and a mistake should be refused at once.
    from tst.api.train_steps import run_training

    return run_training(params, texts, settings, out, minutes, save_pairs, began)


def _check_pairs_file(path: Path, is_taught: bool, inputs: list[str | None], out: Path) -> None:
    if not is_taught:
        raise TstError("--save-pairs saves a teacher's pairs, and only distilled has a teacher.")
    if path.suffix.lower() != ".csv":
        raise TstError(f"{path} should end in .csv.")
    if path.resolve().is_relative_to(out.resolve()):
        raise TstError(f"{path} is inside the model's folder. Name another place.")
    check_destination(path, inputs)


def _check_destination(out: Path) -> None:
    """Before the training, not after it."""
    try:
        check_replaceable(out)
    except TstError as error:
        raise TstError(f"Will not overwrite {out}: {error}") from error
    parent = next(folder for folder in out.resolve().parents if folder.exists())
    if not parent.is_dir() or not os.access(parent, os.W_OK):
        raise TstError(f"Cannot write {out}: {parent} is not a folder that you may write to.")
