"""Says which dev sentences a model is probed on, and with which transfer settings."""

from dataclasses import dataclass
from typing import Any

from pydantic import Field

from tst.config import Settings
from tst.errors import TstError


class ProbeSettings(Settings):
    """How many dev sentences are sampled for the analyses, and how long they must be."""

    sentences_per_style: int = Field(gt=0)
    min_words: int = Field(gt=0)


@dataclass(frozen=True)
class Sweep:
    """Changes to a method's transfer settings, in which one setting takes several values."""

    # By a name such as `ratio 0.2`.
    changes: dict[str, dict[str, Any]]

    @classmethod
    def parse(cls, block: dict[str, Any], key: str) -> "Sweep":
        """Return the sweep of a params `block`, with a change for each value of its one list.

        An empty block gives no change. `key` names the block in an error.
        """
        if not block:
            return cls({})
        varied = [name for name, value in block.items() if isinstance(value, list)]
        if len(varied) != 1 or not block[varied[0]]:
            raise TstError(f"{key}: give exactly one setting a list of values, or write {{}}")
        (setting,) = varied
        return cls({f"{setting} {value}": block | {setting: value} for value in block[setting]})
