"""Reads YAML into typed settings. Each settings class lives beside the code that uses it."""

from collections.abc import Iterable
from copy import deepcopy
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError, model_validator
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from tst.errors import TstError

T = TypeVar("T")


class Settings(BaseModel):
    """A block of settings that refuses unknown keys and converts no types."""

    model_config = ConfigDict(strict=True, frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _name_the_choices(cls, block: Any) -> Any:
        for key in block if isinstance(block, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(describe_unknown("key", key, cls.model_fields))
        return block


def describe_unknown(kind: str, name: object, choices: Iterable[str]) -> str:
    """Return the message for a name that is not among `choices`."""
    listed = ", ".join(choices)
    return f"unknown {kind} {name!r}; " + (f"choose from: {listed}" if listed else "none is taken")


def read_yaml(path: Path) -> dict[str, Any]:
    """Read YAML 1.2, as DVC does: under 1.1, `1e-4` is a string."""
    try:
        content = deepcopy(_load_yaml(path.read_bytes()))
    except OSError as error:
        raise TstError(f"Cannot read {path}: {error.strerror}.") from error
    except YAMLError as error:
        raise TstError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error
    if not isinstance(content, dict):
        raise TstError(f"{path} must hold keys and values.")
    return content


@lru_cache(maxsize=8)
def _load_yaml(text: bytes) -> Any:
    """The defaults take a tenth of a second, and every call of `tst.prompt` reads them."""
    return YAML(typ="safe", pure=True).load(text)


def parse_setting(text: str) -> tuple[str, Any]:
    """Return the key and the value in `KEY=VALUE`. The value is read as YAML."""
    key, equals, value = text.partition("=")
    if not (key.strip() and equals):
        raise TstError(f"Cannot set {text!r}: write KEY=VALUE, such as editor.train.steps=500.")
    try:
        return key.strip(), YAML(typ="safe", pure=True).load(value)
    except YAMLError as error:
        raise TstError(f"Cannot set {key}: {value!r} is not valid YAML. Quote it.") from error


def parse(kind: type[T], value: Any, key: str) -> T:
    """Validate `value`, which stands at the dotted `key`."""
    try:
        return TypeAdapter(kind).validate_python(value, strict=True)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(str(part) for part in (key, *fault["loc"]) if part != "")
        if fault["type"] == "value_error":
            reason = str(fault["ctx"]["error"])
        elif fault["type"] == "missing":
            reason = "this key is required"
        else:
            reason = f"{fault['msg']}, not {fault['input']!r}"
        # Pydantic's own message quotes the value, which may be a URL with a password.
        raise TstError(f"{place or 'top level'}: {reason}") from None


def resolve(kind: type[T], params: dict[str, Any], *path: str) -> T:
    """Validate the value that `path` leads to in `params`."""
    value: Any = params
    for depth, key in enumerate(path, start=1):
        if not isinstance(value, dict) or key not in value:
            raise TstError(f"{'.'.join(path[:depth])}: this key is required")
        value = value[key]
    return parse(kind, value, ".".join(path))
