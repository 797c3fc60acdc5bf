"""Takes the steps of `tst train`, within its minutes, and goes on after an interruption."""

import logging
import math
import shlex
import shutil
import sys
import time
import warnings
from contextlib import redirect_stdout
from itertools import chain, count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from tst.api.plan import TEACHING, Step, check_budget, describe, plan, share_within
from tst.api.train_params import CORPUS, TrainParams
from tst.api.trying import Trial, sentences_to_try, try_model
from tst.chat.settings import DEFAULT_LLM, ChatSettings
from tst.chat.sources import announce_download
from tst.corpus.own import OwnTexts
from tst.corpus.prepare import save_own
from tst.corpus.splits import read_split, read_tokenized_split
from tst.errors import TstError
from tst.evaluation.settings import FASTTEXT
from tst.methods.paired.declaration import Choosing
from tst.methods.registry import find_method
from tst.storage.cache import cache_folder
from tst.storage.digests import digest_value
from tst.storage.files import atomic_file, read_json, write_json
from tst.training.devices import find_device
from tst.training.hardware import using
from tst.workflow.artefacts import building_order
from tst.workflow.building import build, make, note_built
from tst.workflow.workspace import Workspace

_TAUGHT = "distilled.teach.sentences"
# The teacher leaves the later steps this much more than their forecast.
_MARGIN = 1.15
_log = logging.getLogger(__name__)


def run_training(
    params: TrainParams,
    texts: OwnTexts,
    settings: list[dict[str, Any]],
    out: Path,
    minutes: float | None,
    save_pairs: Path | None,
    began: float,
) -> Trial:
    """Train on `texts`, and save the model in `out`. `settings` are those of all its artefacts."""
    method, model = params.method, f"model.{params.method}"
    artefacts = building_order(FASTTEXT, model)
    space = Workspace(params, CORPUS)
    device = find_device(space.hardware).type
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


def _save_pairs(space: Workspace, path: Path) -> None:
    """A file with other contents may hold the user's corrections, so it is never replaced."""
    taught = (space.path(TEACHING) / "pairs.csv").read_bytes()
    names = chain([path], (path.with_stem(f"{path.stem}-{number}") for number in count(2)))
    free = next(name for name in names if not name.exists() or name.read_bytes() == taught)
    if free != path:
        _log.warning(f"{path} holds other pairs, and is left as it is.")
    with atomic_file(free) as partial:
        partial.write_bytes(taught)
    options = ["--pairs", ",".join(read_split(space.path("text"), "train"))]
    ours, theirs = (
        space.method_block(Choosing, method, "transfer") for method in ("distilled", "paired")
    )
    # Only a distilled student knows whether it was taught sentiment.
    for key, value in ours.model_dump(exclude={"stock_cost", "meaning_weight"}).items():
        options += ["--set", f"paired.transfer.{key}={value}"] * (value != getattr(theirs, key))
    _log.info(f"Saved the pairs in {free}. To train on them again, give {shlex.join(options)}")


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
