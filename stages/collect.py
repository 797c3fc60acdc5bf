"""Copies the small results that belong in git out of DVC's folders.

Other methods' files are left alone, since their models may not be on this machine.
"""

from stages.stage import Stage, run
from tst.corpus.benchmark import read_traits
from tst.methods.registry import find_method
from tst.storage.files import atomic_folder, read_text, write_text

_SHARED_RECORDS = ("tune_judges", "train_classifier", "train_language_model", "delete", "index")
_PROBES_WITH_TEXT = ("examples.csv", "words.csv")


def main(stage: Stage, methods: list[str]) -> None:
    is_private = read_traits(stage.path("traits")).private
    outputs, runs, curves = (
        stage.metrics / "outputs",
        stage.metrics / "runs",
        stage.plots / "curves",
    )
    copies = {
        curves / "delete-transformer.csv": stage.path("classifier") / "curve.csv",
        stage.plots / "heads.csv": stage.path("heads"),
    }
    for name in methods:
        # Not every method trains by steps.
        (curves / f"{name}.csv").unlink(missing_ok=True)
        if (curve := stage.path(f"trained.{name}") / "curve.csv").exists():
            copies[curves / f"{name}.csv"] = curve
        if not (is_private or find_method(name).is_baseline):
            copies |= {outputs / one.name: one for one in stage.path(f"rewrites.{name}").iterdir()}
    own = [f"{step}.{name}" for name in methods for step in ("train", "transfer", "probe")]
    own += ["teach"] if stage.is_wanted("taught-pairs") else []
    copies |= {runs / f"{name}.json": stage.record_file(name) for name in (*_SHARED_RECORDS, *own)}

    outputs.mkdir(parents=True, exist_ok=True)
    for copy, original in copies.items():
        write_text(copy, read_text(original))
    for name in methods:
        with atomic_folder(stage.plots / "probes" / name) as folder:
            for path in (stage.data / "probes" / name).iterdir():
                if path.name not in _PROBES_WITH_TEXT or (stage.may_show_text and not is_private):
                    write_text(folder / path.name, read_text(path))


if __name__ == "__main__":
    run(main, "collect")
