"""Starts a stage's script: gives it its workspace, guards it, and records what it ran with."""

import gc
import logging
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil

from stages.guard import guarded
from stages.provenance import describe_commit, describe_hardware
from stages.settings import arguments_of, settings_file, stage_settings
from tst.config import read_yaml
from tst.errors import TstError
from tst.storage.files import read_json, write_json
from tst.training.hardware import limit_kernel_caches
from tst.workflow.artefacts import built_by
from tst.workflow.building import modules_of
from tst.workflow.params import Params
from tst.workflow.workspace import Workspace

PARAMS = Path("params.yaml")
# torch and transformers make very many lasting objects. Searching those for garbage while they are
# imported, and again at exit, would cost each stage over a second.
_OBJECTS_PER_COLLECTION = 50_000


class Stage(Workspace):
    """The project's workspace for one dataset, and perhaps one method."""

    def __init__(self, dataset: str, method: str = "") -> None:
        super().__init__(Params(read_yaml(PARAMS)), dataset)
        self.method = method
        self._commit = describe_commit()

    @property
    def way_to_refresh(self) -> str:
        return (
            "Run plain dvc repro. If you changed a package outside plugins/, first run: "
            f"dvc repro --force --single-item check@{self.dataset} recipes@{self.dataset}"
        )

    def name_of(self, step: str) -> str:
        """Return a step's name for this method, such as `train.ale`, or else as it is."""
        return f"{step}.{self.method}" if self.method else step

    def record_file(self, stage: str) -> Path:
        return self.data / "runs" / f"{stage}.json"

    def recipe_file(self, stage: str) -> Path:
        return self.data / "recipes" / f"{stage}.json"

    def record(self, path: Path, earlier_seconds: float = 0.0, **more: Any) -> None:
        """Write what made this stage's result. Kept out of the result, whose hash it would move."""
        seconds = earlier_seconds + time.time() - psutil.Process().create_time()
        record = {
            "method": self.method or None,
            **self._commit,
            "hardware": describe_hardware(),
            "minutes": round(seconds / 60, 2),
            "params": {".".join(key): value for key, value in self.params.read.items()},
        }
        write_json(path, record | more)


@contextmanager
def plain_errors() -> Iterator[None]:
    """End a script with one line for a fault that the user can mend, and show the library's log."""
    logging.getLogger("tst").addHandler(logging.StreamHandler())
    logging.getLogger("tst").setLevel(logging.INFO)
    try:
        yield
    except TstError as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def run(main: Callable[..., None], step: str = "", arguments: list[str] | None = None) -> None:
    """Call `main` with the Stage that the command line names, and with the step's parameters."""
    arguments = sys.argv[1:] if arguments is None else arguments
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    limit_kernel_caches()
    with plain_errors():
        if len(arguments) not in (1, 2):
            raise TstError("Name a dataset, and for some steps a method. See dvc.yaml.")
        stage = Stage(*arguments)
        name = stage.name_of(step)
        with _under_dvc(stage, name):
            main(stage, **arguments_of(stage, name))
    gc.freeze()


@contextmanager
def _under_dvc(stage: Stage, name: str) -> Iterator[None]:
    """DVC will record the stage's settings file, so the stage must run with just those."""
    if not (known_as := os.environ.get("DVC_STAGE")):
        yield
        return
    if read_json(settings_file(stage, name)) != stage_settings(stage, name):
        raise TstError(
            f"{PARAMS} has changed for {known_as} since it was checked. {stage.way_to_refresh}"
        )
    script = sys.modules["__main__"].__spec__
    modules = [*([script.name] if script else []), *modules_of(*built_by(name))]
    with guarded(known_as, modules):
        yield
