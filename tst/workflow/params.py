"""The whole of params.yaml, checked before any work.

Only the first stage imports this. The others validate just the blocks that they read, so that a
new key or method does not make them stale.
"""

import re
from collections.abc import Collection
from itertools import product
from pathlib import Path
from typing import Any

from pydantic import Field, PositiveInt

from tst.analysis.settings import ProbeSettings, Sweep
from tst.attributes.language_settings import LanguageSettings
from tst.attributes.retrieval.settings import IndexSettings
from tst.attributes.settings import DeleteSettings, HeadSettings, SalienceSettings
from tst.config import Settings, describe_unknown, parse, resolve
from tst.corpus.catalog import dataset_names, find_dataset
from tst.corpus.own_source import OwnSource
from tst.errors import TstError
from tst.evaluation.row_names import PUBLISHED, reference_name
from tst.evaluation.settings import FastTextSettings, NeuralJudgeSettings
from tst.methods.interface import Method
from tst.methods.registry import METHODS, find_method
from tst.training.hardware import Hardware
from tst.training.schedule import FineTuning

_SHARED_BLOCKS: dict[str, type[Settings]] = {
    "classifier": FineTuning,
    "language_model": LanguageSettings,
    "head": HeadSettings,
    "delete": DeleteSettings,
    "index": IndexSettings,
    "probe": ProbeSettings,
}


class _Judges(Settings):
    fasttext: FastTextSettings
    neural: NeuralJudgeSettings


class _Corpus(Settings):
    own: OwnSource | None
    salience: SalienceSettings
    steps: dict[str, PositiveInt | None]
    # Only the keys that are given replace those of judges.neural.
    judges: NeuralJudgeSettings
    against: str


class _MethodBlock(Settings):
    train: dict[str, Any]
    transfer: dict[str, Any]
    sweep: dict[str, Any]


class Params(Settings):
    datasets: list[str] = Field(min_length=1)
    profile: str
    methods: list[str] = Field(min_length=1)
    seed: int = Field(ge=0, lt=2**32)
    hardware: Hardware
    judges: _Judges
    corpora: dict[str, _Corpus]
    profiles: dict[str, dict[str, Any]]


def check_params(content: dict[str, Any]) -> Params:
    params = parse(Params, content, "")
    resolve(str, content, "hardware", "device")
    own = [name for name, corpus in params.corpora.items() if corpus.own]
    for name in own:
        if not re.fullmatch(r"[\w-]+", name):
            raise TstError(f"corpora: {name!r} may hold only letters, digits, _ and -")
    _check_names("datasets", "dataset", params.datasets, dataset_names() + own)
    _check_names("methods", "method", params.methods, METHODS)
    _check_names("profile", "profile", [params.profile], params.profiles)
    _check_names("corpora", "dataset", params.corpora, dataset_names() + own)
    trainers = ["classifier", *(name for name in METHODS if not find_method(name).is_baseline)]
    for name, corpus in params.corpora.items():
        _check_names(f"corpora.{name}.steps", "key", corpus.steps, trainers)
    for name in params.datasets:
        resolve(object, content, "corpora", name, "steps", "classifier")
    for name, profile in params.profiles.items():
        _check_names(f"profiles.{name}", "key", profile, [*_SHARED_BLOCKS, *METHODS])
        # A method needs a block only where it runs, so older files outlive new methods.
        needed = [*profile, *(params.methods if name == params.profile else [])]
        _check_blocks(content, name, [method for method in METHODS if method in needed])
    _check_against_the_data(params)
    return params


def check_profile(content: dict[str, Any], name: str, method: str, seed: int) -> dict[str, Any]:
    """Only what training one method needs."""
    find_method(method)
    profiles = resolve(dict, content, "profiles")
    if name not in profiles:
        raise TstError(describe_unknown("profile", name, profiles))
    if not 0 <= seed < 2**32:
        raise TstError(f"The seed must be between 0 and 2**32 - 1, not {seed}.")
    _check_blocks(content, name, [method])
    return dict(profiles[name])


def _check_blocks(content: dict[str, Any], profile: str, methods: list[str]) -> None:
    for shared, settings in _SHARED_BLOCKS.items():
        resolve(settings, content, "profiles", profile, shared)
    for method in methods:
        block = resolve(_MethodBlock, content, "profiles", profile, method)
        _check_method(find_method(method), block, f"profiles.{profile}.{method}")


def _check_method(method: Method, block: _MethodBlock, key: str) -> None:
    parse(method.train_settings, block.train, f"{key}.train")
    parse(method.transfer_settings, block.transfer, f"{key}.transfer")
    for changes in Sweep.parse(block.sweep, f"{key}.sweep").changes.values():
        parse(method.transfer_settings, block.transfer | changes, f"{key}.sweep")


def _check_against_the_data(params: Params) -> None:
    """Faults that would otherwise show only after the training."""
    profile, key = params.profiles[params.profile], f"profiles.{params.profile}"
    index = profile["index"]
    glove_file = index["glove_file"] if index["retriever"] == "word-vectors" else None
    if glove_file is not None and not Path(glove_file).expanduser().is_file():
        raise TstError(f"{key}.index.glove_file: there is no file {glove_file}")
    for name in params.datasets:
        rows = ["copy", *params.methods]
        if own := params.corpora[name].own:
            if not Path(own.path).exists():
                raise TstError(f"corpora.{name}.own.path: there is no {own.path}")
        else:
            entry = find_dataset(name)
            rows += [PUBLISHED + system for system in entry.published]
            rows += [reference_name(entry.synthetic)] if entry.test[0].references else []
        against = [params.corpora[name].against]
        _check_names(f"corpora.{name}.against", "system", against, dict.fromkeys(rows))
    for method, dataset in product(params.methods, params.datasets):
        attributes = profile[method]["transfer"].get("attributes", {})
        place = f"{key}.{method}.transfer.attributes"
        if not params.corpora[dataset].own:
            _check_names(place, "style", attributes, find_dataset(dataset).train)
        if steps := params.corpora[dataset].steps.get(method):
            overridden = profile[method]["train"] | {"steps": steps}
            place = f"corpora.{dataset}.steps.{method}"
            parse(find_method(method).train_settings, overridden, place)


def _check_names(key: str, kind: str, names: Collection[str], choices: Collection[str]) -> None:
    for name in names:
        if name not in choices:
            raise TstError(f"{key}: {describe_unknown(kind, name, choices)}")
        if list(names).count(name) > 1:
            raise TstError(f"{key}: {name!r} is listed twice")
