"""Gathers the parameters of `tst train`: flags over `--set`, over `--params`, over the defaults."""

import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from tst.config import describe_unknown, parse, read_yaml, resolve
from tst.corpus.catalog import OwnSource
from tst.errors import TstError
from tst.methods.registry import known_methods
from tst.storage.digests import ROOT
from tst.storage.files import StrPath
from tst.training.hardware import Hardware
from tst.workflow.params import DEFAULTS, SHARED_BLOCKS, TOP_KEYS, Key, Params, is_whole, leaves

# The name under `corpora` of the file that `tst train` is given.
CORPUS = "own"
_KEYS_SHOWN = 5
_LATER_METHODS = {"prompted", "paired", "distilled"}


class Flags(NamedTuple):
    """The options of `tst train` that stand for parameters."""

    method: str | None = None
    profile: str | None = None
    seed: int | None = None
    device: str | None = None
    to: str | None = None
    examples: StrPath | None = None
    llm: str | None = None
    url: str | None = None


class TrainParams(Params):
    """A key that starts inside a profile, such as `editor.train.steps`, means the chosen one's."""

    def __init__(
        self, source: OwnSource, file: StrPath | None, overrides: Mapping[str, Any], flags: Flags
    ) -> None:
        content = read_yaml(Path(file)) if file else _checkouts_params()
        whole = content if is_whole(content) else {}
        in_profiles = [*SHARED_BLOCKS, *known_methods()]
        given = {} if whole else dict(leaves(content))
        for name, value in overrides.items():
            *place, last = key = name.split(".")
            if key[0] not in (choices := [*TOP_KEYS, *in_profiles]):
                raise TstError(f"Cannot set {name}: {describe_unknown('key', key[0], choices)}")
            given |= leaves({last: value}, tuple(place))

        chosen = parse(str, flags.profile or given.get(("profile",), "cpu"), "profile")

        def in_full(key: Key) -> Key:
            return ("profiles", chosen, *key) if key[0] in in_profiles else key

        self._profile, self._given = chosen, [in_full(key) for key in given]
        keys = [*self._given, *(key for key, _ in leaves(whole))]
        configured = {key[2] for key in keys if key[0] == "profiles" and key[2:]}
        # What is set by hand says more than a whole file does.
        by_hand = {key[2] for key in self._given if key[0] == "profiles" and key[2:]}
        self.method = flags.method or _default_method(source, flags, chosen, by_hand or configured)
        # A whole file's profile, seed and methods are the pipeline's.
        changes = {("profile",): "cpu", ("seed",): 0} | given | _as_keys(flags, self.method)
        changes = {in_full(key): value for key, value in changes.items()}
        super().__init__(whole, changes | {("corpora", CORPUS, "own"): source.model_dump()})
        # Or a mistyped profile would come into being with the first key that is set in it.
        known = {*read_yaml(DEFAULTS)["profiles"], *(whole.get("profiles") or ())}
        known |= {key[1] for key in given if key[0] == "profiles" and len(key) > 1}
        if chosen not in known:
            raise TstError(describe_unknown("profile", chosen, sorted(known)))
        # A mistyped block would be filled in under its right name.
        self._given += [(name,) for name in whole if name not in TOP_KEYS]
        blocks = resolve(dict, self.content, "profiles", chosen)
        self._given += [("profiles", chosen, name) for name in blocks if name not in in_profiles]

    def choose(self, values: Mapping[str, Any]) -> None:
        """Set dotted keys of the profile, as `--set` would have."""
        for name, value in values.items():
            self.set(("profiles", self._profile, *name.split(".")), value)

    def report_unused(self) -> None:
        """Warn of the keys that the user gave, and that nothing has read."""
        unused = [
            ".".join(map(str, key))
            for key in self._given
            if not any(key[: len(read)] == read for read in self.read)
        ]
        if unused:
            more = f", and {len(unused) - _KEYS_SHOWN} more" if unused[_KEYS_SHOWN:] else ""
            listed = ", ".join(unused[:_KEYS_SHOWN])
            warnings.warn(f"This training does not use {listed}{more}.", stacklevel=1)


def _default_method(source: OwnSource, flags: Flags, profile: str, configured: set[str]) -> str:
    """Calls that were written when the editor was the default keep their meaning."""
    if flags.examples or flags.llm or flags.url:
        return "distilled"
    if source.pairs:
        return "paired"
    is_for_editor = profile == "quick" or (configured and not configured & _LATER_METHODS)
    return "editor" if is_for_editor else "distilled"


def _as_keys(flags: Flags, method: str) -> dict[Key, Any]:
    chat = {"distilled": ("distilled", "teach"), "prompted": ("prompted", "transfer")}.get(method)
    if not chat and (flags.examples or flags.llm or flags.url):
        raise TstError(f"--examples, --llm and --url are for distilled and prompted, not {method}.")
    values: dict[Key, Any] = {
        ("methods",): [method],
        ("profile",): flags.profile,
        ("seed",): flags.seed,
        ("hardware", "device"): flags.device and Hardware().on(flags.device).device,
        # As in `transfer`, a style called 1 may be given as a number.
        ("corpora", CORPUS, "to"): None if flags.to is None else str(flags.to),
        ("corpora", CORPUS, "examples"): flags.examples and os.fspath(flags.examples),
    }
    if chat:
        # A prompted model saves this name, and may be loaded from another folder.
        is_folder = flags.llm and not flags.url and Path(flags.llm).is_dir()
        llm = str(Path(str(flags.llm)).resolve()) if is_folder else flags.llm
        values |= {(*chat, "llm"): llm, (*chat, "url"): flags.url}
    return {key: value for key, value in values.items() if value is not None}


def _checkouts_params() -> dict[str, Any]:
    """Run from a checkout, `tst train` follows its params.yaml."""
    is_checkout = (ROOT / "dvc.yaml").exists() and (ROOT / "params.yaml").exists()
    return read_yaml(ROOT / "params.yaml") if is_checkout else {}
