"""Finds the faults in a pipeline's parameters before any work, and names their keys."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from pydantic import Field, PositiveInt

from tst.analysis.settings import Sweep
from tst.attributes.settings import IndexSettings, SalienceSettings
from tst.config import Settings, describe_unknown, parse, resolve
from tst.corpus.benchmark import PUBLISHED, reference_name
from tst.corpus.catalog import Dataset, OwnSource, dataset_names
from tst.errors import TstError
from tst.evaluation.settings import FastTextSettings, NeuralJudgeSettings
from tst.methods.distilled.settings import Teaching
from tst.methods.registry import OUR_METHODS, find_method, known_methods
from tst.training.hardware import Hardware
from tst.workflow.artefacts import artefacts_of
from tst.workflow.params import SHARED_BLOCKS, Params
from tst.workflow.workspace import Workspace

# DVC cannot depend on a path that a parameter gives per dataset, so it watches one folder.
_OWN_CORPORA = Path("corpora")


class _JudgesBlock(Settings):
    fasttext: FastTextSettings
    neural: NeuralJudgeSettings


class _CorpusBlock(Settings):
    own: OwnSource | None
    salience: SalienceSettings
    steps: dict[str, PositiveInt | None]
    cpu_steps: dict[str, PositiveInt | None] = Field(default_factory=dict)
    # Only the keys that are given replace those of judges.neural.
    judges: NeuralJudgeSettings
    against: str
    to: str | None
    examples: str | None


class _MethodBlock(Settings):
    teach: dict[str, Any] = Field(default_factory=dict)
    train: dict[str, Any] = Field(default_factory=dict)
    transfer: dict[str, Any] = Field(default_factory=dict)
    sweep: dict[str, Any] = Field(default_factory=dict)


class _File(Settings):
    datasets: list[str] = Field(min_length=1)
    profile: str
    methods: list[str] = Field(min_length=1)
    seed: int = Field(ge=0, lt=2**32)
    hardware: Hardware
    judges: _JudgesBlock
    corpora: dict[str, _CorpusBlock]
    profiles: dict[str, dict[str, Any]]


def check_params(params: Params) -> None:
    """Raise a TstError for the first fault in any block, whether or not this run uses it."""
    file = parse(_File, params.content, "")
    own = [name for name, corpus in file.corpora.items() if corpus.own]
    for name in own:
        if not re.fullmatch(r"[\w-]+", name):
            raise TstError(f"corpora: {name!r} may hold only letters, digits, _ and -")
    _check_names("datasets", "dataset", file.datasets, dataset_names() + own)
    _check_names("methods", "method", file.methods, known_methods())
    _check_names("profile", "profile", [file.profile], file.profiles)
    _check_names("corpora", "dataset", file.corpora, dataset_names() + own)
    methods = dict.fromkeys([*OUR_METHODS, *file.methods])
    stepped = [name for name in methods if "steps" in find_method(name).train_settings.model_fields]
    others = [name for name in known_methods() if name not in methods]
    trainers = ["classifier", "teach", *stepped, *others]
    for name, corpus in file.corpora.items():
        _check_names(f"corpora.{name}.steps", "key", corpus.steps, trainers)
        _check_names(f"corpora.{name}.cpu_steps", "key", corpus.cpu_steps, trainers)
    for name, profile in file.profiles.items():
        _check_names(f"profiles.{name}", "key", profile, [*SHARED_BLOCKS, *known_methods()])
        for block, kind in SHARED_BLOCKS.items():
            resolve(kind, params.content, "profiles", name, block)
        for method in known_methods():
            if method in profile or (name == file.profile and method in file.methods):
                _check_method(method, profile.get(method, {}), f"profiles.{name}.{method}")
    for name in file.datasets:
        _check_against_the_data(Workspace(params, name))


def check_pairs(method: str, source: Dataset | OwnSource, way_out: str) -> None:
    """Refuse a method that learns from pairs, on a corpus that has none."""
    if "pairs" in find_method(method).inputs and not getattr(source, "pairs", None):
        raise TstError(f"{method} learns from pairs, and this corpus has none. {way_out}")


def _check_method(name: str, content: Any, key: str) -> None:
    artefacts_of(name)
    method, block = find_method(name), parse(_MethodBlock, content, key)
    parse(Teaching if name == "distilled" else Settings, block.teach, f"{key}.teach")
    parse(method.train_settings, block.train, f"{key}.train")
    parse(method.transfer_settings, block.transfer, f"{key}.transfer")
    for changes in Sweep.parse(block.sweep, f"{key}.sweep").changes.values():
        parse(method.transfer_settings, block.transfer | changes, f"{key}.sweep")


def _check_against_the_data(space: Workspace) -> None:
    """Faults that would otherwise show only after the training."""
    profile = f"profiles.{space.params.get(str, 'profile')}"
    corpus, source = f"corpora.{space.dataset}", space.source
    index = space.profile(IndexSettings, "index")
    glove_file = index.glove_file if index.retriever == "word-vectors" else None
    if glove_file is not None and not Path(glove_file).expanduser().is_file():
        raise TstError(f"{profile}.index.glove_file: there is no file {glove_file}")
    rows = ["copy", *space.methods]
    if isinstance(source, OwnSource):
        _check_own_path(f"{corpus}.own.path", Path(source.path))
        rows += [reference_name(synthetic=False)] if source.pairs else []
    else:
        rows += [PUBLISHED + system for system in source.published]
        rows += [reference_name(source.synthetic)] if source.test[0].references else []
    _check_names(f"{corpus}.against", "system", [space.corpus(str, "against")], dict.fromkeys(rows))
    if to := space.to:
        if isinstance(source, Dataset):
            _check_names(f"{corpus}.to", "style", [to], source.train)
        # A user's own file is tested in every direction.
        if isinstance(source, OwnSource) or any(test.target != to for test in source.test):
            raise TstError(f"{corpus}.to: {space.dataset} is tested towards other styles too")
    if examples := space.corpus(object, "examples"):
        _check_own_path(f"{corpus}.examples", Path(str(examples)))
    for method in space.methods:
        check_pairs(method, source, f"Name a file with two columns under {corpus}.own.pairs.")
        space.method_budget(method)
        if isinstance(source, Dataset) and method == "g-gst":
            attributes = space.profile(dict, method, "transfer", "attributes")
            place = f"{profile}.{method}.transfer.attributes"
            _check_names(place, "style", attributes, source.train)


def _check_own_path(key: str, path: Path) -> None:
    if _OWN_CORPORA not in path.parents or ".." in path.parts:
        raise TstError(f"{key}: {path} must be inside {_OWN_CORPORA}/, where DVC sees its changes")
    if not path.exists():
        raise TstError(f"{key}: there is no {path}")


def _check_names(key: str, kind: str, names: Collection[str], choices: Collection[str]) -> None:
    for name in names:
        if name not in choices:
            raise TstError(f"{key}: {describe_unknown(kind, name, choices)}")
        if list(names).count(name) > 1:
            raise TstError(f"{key}: {name!r} is listed twice")
