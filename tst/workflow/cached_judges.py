"""Judges outside the pipeline: trained when first needed, and kept in the cache."""

import logging
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

from tst.corpus.splits import write_split
from tst.evaluation.judge_kinds import FASTTEXT
from tst.evaluation.settings import FastTextSettings, NeuralJudgeSettings
from tst.storage.cache import cache_folder
from tst.storage.digests import digest_value
from tst.storage.source_code import digest_code
from tst.workflow.train_judges import train_judges

# From `train` and `dev`, to texts by style.
Splits = dict[str, dict[str, list[str]]]
_log = logging.getLogger(__name__)


def cached_trainer(
    get_splits: Callable[[], Splits], settings: NeuralJudgeSettings
) -> Callable[[str], Path]:
    get_splits = cache(get_splits)

    @cache
    def trained(kind: str) -> Path:
        key = digest_value([get_splits(), settings.model_dump(), digest_code(__name__)])
        out = cache_folder() / "judges" / f"{kind}-{key[:16]}"
        if not out.exists():
            with tempfile.TemporaryDirectory() as text:
                for split, by_style in get_splits().items():
                    write_split(Path(text), split, by_style)
                _log.info(f"Training the {kind}, once, into {out}")
                _train(kind, Path(text), settings, out)
        return out

    return trained


def _train(kind: str, text: Path, settings: NeuralJudgeSettings, out: Path) -> None:
    if kind == FASTTEXT:
        train_judges(text, FastTextSettings(), out)
    else:
        from tst.workflow.tune_judges import tune_judge

        tune_judge(kind, text, settings, cache_folder() / "checkpoints", out)
