"""A profile's budgets, cut down for a small corpus. A large one gets the profile's own."""

import math
from typing import Any

# A pretrained network soon overfits. One from scratch needs many passes.
_EPOCHS = {"pretrained": 4, "scratch": 60}
_MIN_STEPS = {"pretrained": 60, "scratch": 1000}
_SENTENCES_PER_COUNT = 15_000


def fit_budget(settings: dict[str, Any], sentences: int) -> dict[str, Any]:
    if "steps" not in settings:
        return settings
    kind = "pretrained" if "model" in settings else "scratch"
    enough = max(_MIN_STEPS[kind], _EPOCHS[kind] * sentences / settings["batch_size"])
    share = min(1, enough / settings["steps"])
    fitted = {"steps": math.ceil(share * settings["steps"])}
    fitted["validate_every"] = min(settings["validate_every"], math.ceil(fitted["steps"] / 4))
    if "pretraining_steps" in settings:
        fitted["pretraining_steps"] = int(share * settings["pretraining_steps"])
    if "min_count" in settings:
        fitted["min_count"] = min(settings["min_count"], 2 + sentences // _SENTENCES_PER_COUNT)
    return settings | fitted


def fit_confidence(floor: float, accuracy: float, sentences: int) -> float:
    """Leaving out doubtful sentences needs a sure classifier, and sentences to spare."""
    if accuracy < 80:
        return 0.0
    return floor if accuracy >= 90 and sentences >= 20_000 else min(floor, 0.5)
