"""Gathers the parameters of `tst train`: flags over `--set`, over `--params`, over the defaults."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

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


class TrainParams(Params):
    """A key that starts inside a profile, such as `editor.train.steps`, means the chosen one's."""

    def __init__(
        self,
        source: OwnSource,
        file: StrPath | None,
        overrides: Mapping[str, Any],
        profile: str | None,
        seed: int | None,
        device: str | None,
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

        flags: dict[Key, Any] = {("profile",): profile, ("seed",): seed}
        flags["hardware", "device"] = device and Hardware().on(device).device
        # A whole file's profile and seed are the pipeline's.
        changes = {("profile",): "cpu", ("seed",): 0} | given
        changes |= {key: value for key, value in flags.items() if value is not None}
        chosen = parse(str, changes["profile",], "profile")

        def in_full(key: Key) -> Key:
            return ("profiles", chosen, *key) if key[0] in in_profiles else key

        changes = {in_full(key): value for key, value in changes.items()}
        super().__init__(whole, changes | {("corpora", CORPUS, "own"): source.model_dump()})
        self._given = [in_full(key) for key in given]
        # Or a mistyped profile would come into being with the first key that is set in it.
        known = {*read_yaml(DEFAULTS)["profiles"], *(whole.get("profiles") or ())}
        known |= {key[1] for key in given if key[0] == "profiles" and len(key) > 1}
        if chosen not in known:
            raise TstError(describe_unknown("profile", chosen, sorted(known)))
        # A mistyped block would be filled in under its right name.
        self._given += [(name,) for name in whole if name not in TOP_KEYS]
        blocks = resolve(dict, self.content, "profiles", chosen)
        self._given += [("profiles", chosen, name) for name in blocks if name not in in_profiles]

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


def _checkouts_params() -> dict[str, Any]:
    """Run from a checkout, `tst train` follows its params.yaml."""
    is_checkout = (ROOT / "dvc.yaml").exists() and (ROOT / "params.yaml").exists()
    return read_yaml(ROOT / "params.yaml") if is_checkout else {}
