"""Copies the small results that belong in git out of DVC's folders."""

from pathlib import Path

from tst.methods.registry import find_method
from tst.storage.files import atomic_folder, read_text, write_text

_PROBES_WITH_TEXT = ("examples.csv", "words.csv")


def collect(
    methods: list[str], is_private: bool, data: Path, classifier: Path, metrics: Path, plots: Path
) -> None:
    """Other methods' files are left alone: their models may not be on this machine."""
    learned = [name for name in methods if not find_method(name).is_baseline]
    copies = {plots / "curves" / "delete-transformer.csv": classifier / "curve.csv"}
    for name in learned:
        copies[plots / "curves" / f"{name}.csv"] = data / "trained" / name / "curve.csv"
        for path in () if is_private else (data / "rewrites" / name).iterdir():
            copies[metrics / "outputs" / path.name] = path
    stages = ["train_classifier", "train_language_model", "select_head", "delete", "index"]
    stages += [f"{step}.{name}" for name in methods for step in ("train", "transfer", "probe")]
    for stage in stages:
        copies[metrics / "runs" / f"{stage}.json"] = data / "runs" / f"{stage}.json"
    (metrics / "outputs").mkdir(parents=True, exist_ok=True)
    for copy, original in copies.items():
        write_text(copy, read_text(original))
    for name in methods:
        with atomic_folder(plots / "probes" / name) as folder:
            for path in (data / "probes" / name).iterdir():
                if not (is_private and path.name in _PROBES_WITH_TEXT):
                    write_text(folder / path.name, read_text(path))
