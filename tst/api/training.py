"""Trains one method on a user's file, for `tst.train` and `tst train`."""

import logging
import os
import shutil
import sys
import warnings
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from tst.api.model import StyleModel
from tst.api.train_params import CORPUS, TrainParams
from tst.config import parse
from tst.corpus.benchmark import read_benchmark
from tst.corpus.catalog import OwnSource
from tst.corpus.own import read_own
from tst.corpus.prepare import save_own
from tst.corpus.splits import read_tokenized_split
from tst.errors import TstError
from tst.evaluation.judges import Judges
from tst.evaluation.metrics import LIGHT_METRICS, Scorer
from tst.evaluation.rewrites import Rewrites
from tst.evaluation.settings import FASTTEXT, NeuralJudgeSettings
from tst.storage.cache import cache_folder
from tst.storage.digests import digest_value
from tst.storage.files import StrPath
from tst.storage.model_folder import check_replaceable
from tst.training.devices import find_device
from tst.training.hardware import using
from tst.workflow.artefacts import building_order
from tst.workflow.building import build, make, settings_of
from tst.workflow.checks import check_pairs
from tst.workflow.workspace import Workspace

DEFAULT_METHOD = "editor"
_TRIED_SENTENCES, _EXAMPLES = 200, 6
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
    chosen = TrainParams(source, params, overrides or {}, profile, seed, device)
    train_and_try(source, Path(out), method, chosen)
    return StyleModel(out, device=chosen.get(str, "hardware", "device"))


def own_source(
    data: StrPath, text_column: str | None, style_column: str | None, pairs: Sequence[str] | None
) -> OwnSource:
    """Return the description of a user's file. `pairs` may be the string `FROM,TO`."""
    columns = pairs.split(",") if isinstance(pairs, str) else pairs
    if columns is not None and len(columns) != 2:
        raise TstError("--pairs takes the headers of two columns, such as --pairs rude,polite.")
    given = {"path": os.fspath(data), "text_column": text_column, "style_column": style_column}
    return parse(OwnSource, given | {"pairs": columns and list(columns)}, "data")


def train_and_try(
    source: OwnSource, out: Path, method: str | None, params: TrainParams
) -> list[str]:
    """Build what the method declares, train it and save it. Returns a few held-out rewrites."""
    method = method or DEFAULT_METHOD
    model, space = f"model.{method}", Workspace(params, CORPUS)
    steps = building_order(model, FASTTEXT)
    settings = [settings_of(space, name) for name in steps]
    params.report_unused()
    check_pairs(method, source, "Name the two columns with --pairs FROM,TO.")
    _check_destination(out)
    device, texts = find_device(space.hardware).type, read_own(source)
    _log.info(f"Training {method} with profile {params.get(str, 'profile')}, seed {space.seed}.")

    # The same command finds the same folder, and goes on where it was interrupted.
    work = cache_folder() / "training" / digest_value([texts, settings, device])[:16]
    space = Workspace(params, CORPUS, work)
    lock = FileLock(work.with_suffix(".lock"), timeout=0)
    try:
        with lock, using(space.hardware), redirect_stdout(sys.stderr):
            save_own(texts, space.path("raw"))
            if "classifier" in steps:
                make(space, "classifier", given=["raw"])
                _warn_if_styles_are_alike(space)
            make(space, *steps, given=["raw"])
            scores, examples = _try_model(space, space.path(model))
            build(space, model, out=out, scores=scores)
            shutil.rmtree(work)
    except Timeout as error:
        raise TstError("The same training is running in another process.") from error
    return examples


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


def _try_model(space: Workspace, folder: Path) -> tuple[dict[str, float], list[str]]:
    """Its scores and a few rewrites, on held-out sentences and as a user would get them."""
    benchmark = read_benchmark(space.path("test"))
    model = StyleModel(folder, device=space.hardware.device)
    size, rewrites = max(1, _TRIED_SENTENCES // len(benchmark.directions)), []
    for whole in benchmark.directions:
        references = [lines[:size] for lines in whole.references]
        one = replace(whole, sentences=whole.sentences[:size], references=references)
        rewrites.append(Rewrites(one, model.transfer(one.sentences, one.target, source=one.source)))
    judges = Judges(NeuralJudgeSettings(), benchmark.sentiment, space.path)
    scores = Scorer(judges, LIGHT_METRICS).score(rewrites)
    shown = max(1, _EXAMPLES // len(rewrites))
    examples = [
        f"{one.direction.source}: {source}\n{one.direction.target}: {output}"
        for one in rewrites
        for source, output in zip(one.direction.sentences, one.outputs[:shown], strict=False)
    ]
    return scores | {"sentences": sum(len(one.outputs) for one in rewrites)}, examples[:_EXAMPLES]
