"""Trains one method on a user's file, for `tst.train` and `tst train`."""

import logging
import math
import os
import shlex
import shutil
import sys
import time
import warnings
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from tst.api.destinations import check_destination
from tst.api.model import StyleModel
from tst.api.plan import TEACHING, Step, check_budget, describe, plan, share_within
from tst.api.train_params import CORPUS, Flags, TrainParams
from tst.api.trying import Trial, sentences_to_try, try_model
from tst.chat.settings import DEFAULT_LLM, ChatSettings
from tst.chat.sources import announce_download
from tst.config import describe_unknown, parse
from tst.corpus.catalog import OwnSource
from tst.corpus.own import read_own
from tst.corpus.prepare import save_own
from tst.corpus.splits import read_split, read_tokenized_split
from tst.errors import TstError
from tst.evaluation.settings import FASTTEXT
from tst.methods.registry import find_method
from tst.storage.cache import cache_folder
from tst.storage.digests import digest_value
from tst.storage.files import StrPath, atomic_file, read_json, write_json
from tst.storage.model_folder import check_replaceable
from tst.training.devices import find_device
from tst.training.hardware import using
from tst.workflow.artefacts import building_order
from tst.workflow.building import build, make, note_built, settings_of
from tst.workflow.checks import check_pairs
from tst.workflow.workspace import Workspace

_TAUGHT = "distilled.teach.sentences"
# The teacher leaves the later steps this much more than their forecast.
_MARGIN = 1.15
_log = logging.getLogger(__name__)


def train(
    data: StrPath,
    out: StrPath,
    *,
    method: str | None = None,
    profile: str | None = None,
    text_column: str | None = None,
    style_column: str | None = None,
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
    source = own_source(data, text_column, style_column, pairs)
    flags = Flags(method, profile, seed, device, to, examples, llm, url)
    chosen = TrainParams(source, params, overrides or {}, flags)
    train_and_try(source, Path(out), chosen, minutes, Path(save_pairs) if save_pairs else None)
    return StyleModel(out, device=chosen.get(str, "hardware", "device"))


def own_source(
    data: StrPath, text_column: str | None, style_column: str | None, pairs: Sequence[str] | None
) -> OwnSource:
    """Return the description of a user's file. `pairs` may be the string `FROM,TO`."""
    columns = pairs.split(",") if isinstance(pairs, str) else pairs
    if columns is not None and len(columns) < 2:
        raise TstError(
            "--pairs takes the headers of two columns or more, such as --pairs rude,polite."
        )
    given = {"path": os.fspath(data), "text_column": text_column, "style_column": style_column}
    return parse(OwnSource, given | {"pairs": columns and list(columns)}, "data")


def train_and_try(
    source: OwnSource,
    out: Path,
    params: TrainParams,
    minutes: float | None = None,
    save_pairs: Path | None = None,
) -> Trial:
    """Build what the method declares, train it, try it on held-out sentences and save it."""
    began, method = time.monotonic(), params.method
    model, space = f"model.{method}", Workspace(params, CORPUS)
    artefacts = building_order(FASTTEXT, model)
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
        _check_pairs_file(save_pairs, TEACHING in artefacts, inputs, out)
    device, texts = find_device(space.hardware).type, read_own(source)
    styles = sorted({s for pair in texts for s in pair}) if isinstance(texts, list) else list(texts)
    if space.to not in (None, *styles):
        raise TstError(f"--to: {describe_unknown('style', space.to, styles)}")
    _log.info(f"Training {method} with profile {params.get(str, 'profile')}, seed {space.seed}.")

    # The same command finds the same folder, and goes on where it was interrupted.
    work = cache_folder() / "training" / digest_value([texts, settings, device, minutes])[:16]
    space = Workspace(params, CORPUS, work)
    lock = FileLock(work.with_suffix(".lock"), timeout=0)
    try:
        with lock, using(space.hardware), redirect_stdout(sys.stderr):
            save_own(texts, space.path("raw"))
            make(space, "text", given=["raw"])
            tried = sentences_to_try(space, method)
            steps = plan(space, method, artefacts, sum(len(one.sentences) for one in tried))
            _announce_downloads(space, method)
            deadline = began + 60 * minutes if minutes else math.inf
            if minutes:
                check_budget(steps, minutes)
            _log.info(describe(steps, share_within(steps, deadline - time.monotonic())))
            sizes = _take_steps(space, params, steps, deadline, save_pairs)
            trial = try_model(space, space.path(model), tried)
            details = {"fitted_to_minutes": sizes} if minutes else {}
            build(space, model, out=out, scores=trial.scores, details=details)
            shutil.rmtree(work)
    except Timeout as error:
        raise TstError("The same training is running in another process.") from error
    return trial


def _take_steps(
    space: Workspace,
    params: TrainParams,
    steps: list[Step],
    deadline: float,
    save_pairs: Path | None,
) -> dict[str, int]:
    """Each step is fitted to the time that is left. Returns the sizes that the deadline chose."""
    record = space.root / "sizes.json"
    sizes: dict[str, int] = read_json(record) if record.exists() else {}
    for number, step in enumerate(steps):
        _log.info(f"Step {number + 1} of {len(steps)}: {step.action}.")
        share = share_within(steps[number:], deadline - time.monotonic())
        if deadline < math.inf:
            # A step that was interrupted keeps its size, so that its checkpoint serves.
            sizes = step.settings(share) | sizes
            write_json(record, sizes)
            params.choose(sizes)
            if TEACHING in step.builds and step.flexible and _TAUGHT not in sizes:
                later = sum(one.seconds(share) for one in steps[number + 1 :])
                sizes[_TAUGHT] = _teach_until(space, deadline - _MARGIN * later)
                write_json(record, sizes)
                params.choose(sizes)
                note_built(space, TEACHING)
        make(space, *step.builds, given=["raw"])
        if "classifier" in step.builds:
            _warn_if_styles_are_alike(space)
        if TEACHING in step.builds and save_pairs:
            _save_pairs(space, save_pairs)
    return sizes


def _teach_until(space: Workspace, deadline: float) -> int:
    """Returns how many sentences the teacher got through."""
    make(space, "examples", given=["raw"])
    build(space, TEACHING, deadline=deadline)
    return int(read_json(space.path(TEACHING) / "summary.json")["sentences"])


def _announce_downloads(space: Workspace, method: str) -> None:
    """Before any work, so that the user can still choose otherwise."""
    settings = space.teaching() or space.method_block(
        find_method(method).transfer_settings, method, "transfer"
    )
    if isinstance(settings, ChatSettings) and not settings.url:
        announce_download(settings.llm or DEFAULT_LLM, "--method editor needs no such model.")


def _check_pairs_file(path: Path, is_taught: bool, inputs: list[str | None], out: Path) -> None:
    if not is_taught:
        raise TstError("--save-pairs saves a teacher's pairs, and only distilled has a teacher.")
    if path.suffix.lower() != ".csv":
        raise TstError(f"{path} should end in .csv.")
    if path.resolve().is_relative_to(out.resolve()):
        raise TstError(f"{path} is inside the model's folder. Name another place.")
    check_destination(path, inputs)


def _save_pairs(space: Workspace, path: Path) -> None:
    with atomic_file(path) as partial:
        shutil.copyfile(space.path(TEACHING) / "pairs.csv", partial)
    styles = ",".join(read_split(space.path("text"), "train"))
    _log.info(
        f"Saved the pairs in {path}. To train on them again, give --pairs {shlex.quote(styles)}."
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


def _warn_if_styles_are_alike(space: Workspace) -> None:
    # Imported here, because transformers takes seconds to load and not every method needs it.
    from tst.attributes.classifier import StyleClassifier

    dev = read_tokenized_split(space.path("tokens"), "dev")
    accuracy = StyleClassifier.load(space.path("classifier")).balanced_accuracy(dev)
    chance = 100 / len(dev)
    # On few sentences, luck reaches further above chance.
    luck = 2 * (chance * (100 - chance) / sum(map(len, dev.values()))) ** 0.5
    if accuracy < chance + max(10, luck):
        warnings.warn(
            f"The styles can hardly be told apart: the classifier gets {accuracy:.0f}% of held-out "
            f"sentences right, and guessing gets {chance:.0f}%. Expect poor rewrites.",
            stacklevel=1,
        )
