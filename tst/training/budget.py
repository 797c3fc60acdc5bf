"""Decides how many steps a trainer takes, and says why.

Only values that are still our defaults are lowered for a small corpus. A user's own always hold.
"""

import math
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from tst.config import Settings
from tst.training.schedule import Schedule

S = TypeVar("S", bound=Settings)
_SENTENCES_PER_COUNT = 15_000


class Enough(NamedTuple):
    """How much training a small corpus is worth."""

    epochs: int
    least_steps: int


# A pretrained network soon learns a corpus by heart. One from scratch needs many passes.
PRETRAINED, FROM_SCRATCH, JUDGE = Enough(4, 60), Enough(60, 1000), Enough(3, 40)


@dataclass(frozen=True)
class Budget(Generic[S]):
    """A trainer's settings, before the size of its corpus is known."""

    settings: S
    # The keys that may be lowered.
    adjustable: tuple[str, ...] = ()
    enough: Enough = PRETRAINED
    # The parameter that `steps` came from. Only for the log, so no stage reruns when it changes.
    origin: str = "its settings"

    def resolve(self, trainer: str, sentences: int) -> S:
        """Return the settings for so many training sentences, and print the reason for them."""
        given, lowered = self.settings.model_dump(), self.lowered(sentences)
        if "steps" in lowered:
            print(
                f"{trainer}: {lowered['steps']:,} steps, which is enough for {sentences:,} "
                f"sentences. To keep {given['steps']:,}, set {self.origin} yourself."
            )
        elif isinstance(given.get("steps"), int):
            print(f"{trainer}: {given['steps']:,} steps, from {self.origin}.")
        for key in sorted(lowered.keys() - {"steps"}):
            print(f"{trainer}: {key} is {lowered[key]:,} on this corpus, not {given[key]:,}.")
        return self.settings.model_copy(update=lowered)

    def lowered(self, sentences: int) -> dict[str, int]:
        """Return the adjustable settings, lowered to suit so many training sentences."""
        settings, given = self.settings, self.settings.model_dump()
        if not isinstance(settings, Schedule):
            return {}
        steps = float(settings.steps)
        if "steps" in self.adjustable:
            passes = self.enough.epochs * sentences / settings.batch_size
            steps = min(steps, max(self.enough.least_steps, passes))
        most = {
            "steps": math.ceil(steps),
            "pretraining_steps": int(steps / settings.steps * given.get("pretraining_steps", 0)),
            "validate_every": math.ceil(steps / 4),
            "min_count": 2 + sentences // _SENTENCES_PER_COUNT,
        }
        return {key: most[key] for key in self.adjustable if given.get(key, 0) > most[key]}
