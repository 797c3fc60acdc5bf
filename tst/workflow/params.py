"""Lays a user's parameters over our defaults, and remembers which of them the user chose."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

from tst.analysis.settings import ProbeSettings
from tst.attributes.settings import DeleteSettings, HeadSettings, IndexSettings
from tst.config import Settings, read_yaml, resolve
from tst.errors import TstError
from tst.training.schedule import FineTuning, LanguageSettings

T = TypeVar("T")
Key = tuple[str, ...]

# A copy of the project's params.yaml, which fills in whatever another file lacks.
DEFAULTS = Path(__file__).with_name("defaults.yaml")
TOP_KEYS = ("datasets", "profile", "methods", "seed", "hardware", "judges", "corpora", "profiles")
# A profile's blocks, besides its methods'.
SHARED_BLOCKS: dict[str, type[Settings]] = {
    "classifier": FineTuning,
    "language_model": LanguageSettings,
    "head": HeadSettings,
    "delete": DeleteSettings,
    "index": IndexSettings,
    "probe": ProbeSettings,
}
# The salience is Li et al.'s for their smallest corpus.
_NEW_CORPUS = {
    "own": None,
    "salience": {"threshold": 5, "markers_per_style": 7000},
    "steps": {},
    "judges": {},
    "against": "copy",
    "to": None,
    "examples": None,
}
# A whole file means something by leaving out keys that end so: float32, no short budget, no noise.
_NEVER_FILLED = (
    ("mixed_precision",),
    ("cpu_steps",),
    ("ale", "train", "word_swap"),
    ("latent_noise",),
)


class Params:
    """Every parameter: the user's where they gave one, and the default elsewhere.

    Each of `changes` counts as chosen, and so does each value in a `file` of only a few keys. In a
    whole file, which began as a copy of ours, only the values that are not the defaults do.
    """

    def __init__(self, file: Mapping[str, Any], changes: Mapping[Key, Any] | None = None) -> None:
        whole = file if is_whole(file) else {}
        changes = ({} if whole else dict(leaves(file))) | dict(changes or {})
        # An item of a list, such as `efforts.0.beams`, can be set only once the list is there.
        in_lists = [key for key in changes if any(str(part).isdecimal() for part in key[2:])]
        given = _copy(whole)
        for key in [key for key in changes if key not in in_lists]:
            _put(given, key, changes[key])
        defaults = _defaults_for(given)
        self.content: dict[str, Any] = _fill(given, defaults, (), _NEVER_FILLED if whole else ())
        for key in in_lists:
            _put(self.content, key, changes[key])
        known = dict(leaves(defaults))
        differing = {key for key, value in leaves(whole) if key not in known or known[key] != value}
        self._chosen = differing | set(changes)
        # What has been asked for, for the record of a run.
        self.read: dict[Key, Any] = {}

    def get(self, kind: type[T], *key: str) -> T:
        """Return the value at `key` as a `kind`, or raise a TstError that names the key."""
        self.read[key] = resolve(object, self.content, *key)
        return resolve(kind, self.content, *key)

    def find(self, *key: str) -> Any:
        """Return the value at `key` unchecked, or None if there is none."""
        value: Any = self.content
        for part in key:
            value = value.get(part) if isinstance(value, dict) else None
        if value is not None:
            self.read[key] = value
        return value

    def set(self, key: Key, value: Any) -> None:
        """Replace a value, which then counts as the user's choice."""
        _put(self.content, key, value)
        self._chosen.add(key)

    def is_chosen(self, *key: str) -> bool:
        """Tell whether the user set `key`, which nothing may then replace."""
        return key in self._chosen


def is_whole(content: Mapping[str, Any]) -> bool:
    """Tell a copy of params.yaml, or of a whole profile, from a file of the keys that differ."""
    profiles = content.get("profiles")
    blocks = profiles.values() if isinstance(profiles, dict) else ()
    has_whole_profile = any(
        isinstance(one, dict) and set(one) >= set(SHARED_BLOCKS) for one in blocks
    )
    return has_whole_profile or set(content) >= set(TOP_KEYS) - {"hardware"}


def leaves(block: Mapping[str, Any], place: Key = ()) -> Iterator[tuple[Key, Any]]:
    """Yield each value in nested blocks with its key. An empty block is a value."""
    for name, value in block.items():
        if isinstance(value, dict) and value:
            yield from leaves(value, (*place, name))
        else:
            yield (*place, name), value


def _defaults_for(given: dict[str, Any]) -> dict[str, Any]:
    """A profile that we do not know starts from `cpu`, and a corpus from `_NEW_CORPUS`."""
    defaults = read_yaml(DEFAULTS)
    for group, start in (("profiles", defaults["profiles"]["cpu"]), ("corpora", _NEW_CORPUS)):
        if isinstance(given.get(group), dict):
            defaults[group] |= {name: start for name in given[group] if name not in defaults[group]}
    return defaults


def _fill(given: Any, default: Any, place: Key, never: tuple[Key, ...]) -> Any:
    # These list changes to other blocks, so a shorter one means fewer changes.
    stands_alone = place[-1:] == ("sweep",) or (place[:1], place[2:]) == (("corpora",), ("judges",))
    if stands_alone or not (isinstance(given, dict) and isinstance(default, dict)):
        return given
    left_out = {name for name in default for end in never if (*place, name)[-len(end) :] == end}
    missing = {name: _copy(default[name]) for name in default if name not in left_out}
    return missing | {
        name: _fill(value, default.get(name), (*place, name), never)
        for name, value in given.items()
    }


def _put(block: Any, key: Key, value: Any) -> None:
    for depth, part in enumerate(key, start=1):
        place: Any = part
        if isinstance(block, list):
            if not (str(part).isdecimal() and int(part) < len(block)):
                listed = ".".join(key[: depth - 1])
                raise TstError(f"{listed} is a list, with items 0 to {len(block) - 1}, not {part}.")
            place = int(part)
        if depth == len(key):
            block[place] = value
        else:
            inner = block[place] if isinstance(block, list) else block.get(place)
            block[place] = inner if isinstance(inner, dict | list) else {}
            block = block[place]


def _copy(value: Any) -> Any:
    """Unlike deepcopy, this parts the blocks that YAML's aliases share."""
    if isinstance(value, Mapping):
        return {name: _copy(inner) for name, inner in value.items()}
    return list(map(_copy, value)) if isinstance(value, list) else value
