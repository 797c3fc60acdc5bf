"""Text style transfer: rewrites text into another style, and keeps its content."""

from pkgutil import resolve_name

from tst.errors import TstError

# By name, so that importing any part of tst loads no more than that part.
_PUBLIC = {
    "Method": "tst.methods.interface:Method",
    "Settings": "tst.config:Settings",
    "TrainingJob": "tst.methods.interface:TrainingJob",
    "evaluate": "tst.api.evaluation:evaluate",
    "load": "tst.api.model:load",
    "prompt": "tst.api.prompting:prompt",
    "train": "tst.api.training:train",
}
__all__ = ["Method", "Settings", "TrainingJob", "TstError", "evaluate", "load", "prompt", "train"]


def __getattr__(name: str) -> object:
    if name not in _PUBLIC:
        raise AttributeError(f"module 'tst' has no attribute {name!r}")
    return resolve_name(_PUBLIC[name])
