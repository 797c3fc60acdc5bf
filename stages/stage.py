"""What every stage script is given: its dataset's folders and the parameters that it asks for."""

import logging
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, TypeVar

import psutil

from stages.guard import guarded
from tst.config import read_yaml, resolve
from tst.errors import TstError
from tst.storage.files import read_text, write_json
from tst.workflow.provenance import describe_commit, describe_hardware

T = TypeVar("T")
PARAMS = Path("params.yaml")


class Stage:
    def __init__(self, dataset: str, method: str = "") -> None:
        self.dataset, self.method = dataset, method
        self.data, self.models = Path("data", dataset), Path("models", dataset)
        self.metrics, self.plots = Path("metrics", dataset), Path("plots", dataset)
        self.checkpoints = Path(".checkpoints", dataset)
        self.artefacts = {name: self.data / name for name in ("tokens", "contents")} | {
            name: self.models / name
            for name in ("classifier", "markers", "deleter", "index", "lexicon", "language-model")
        }
        self.keeps_records = True
        self._params = self._latest = read_yaml(PARAMS)
        self._latest_text: str | None = None
        self._read: dict[tuple[str, ...], Any] = {}
        self._commit = describe_commit()

    def param(self, kind: type[T], *path: str) -> T:
        self._read[path] = resolve(object, self._params, *path)
        return resolve(kind, self._params, *path)

    def profile(self, kind: type[T], *path: str) -> T:
        return self.param(kind, "profiles", self.param(str, "profile"), *path)

    def corpus(self, kind: type[T], *path: str) -> T:
        return self.param(kind, "corpora", self.dataset, *path)

    @property
    def seed(self) -> int:
        return self.param(int, "seed")

    def record(self, path: Path, earlier_seconds: float = 0.0, **more: Any) -> None:
        """Write what made this stage's result. Kept out of the result, whose hash it would move."""
        seconds = earlier_seconds + time.time() - psutil.Process().create_time()
        record = {
            "method": self.method or None,
            **self._commit,
            "hardware": describe_hardware(),
            "minutes": round(seconds / 60, 2),
            "params": {".".join(key): value for key, value in self._read.items()},
        }
        if self.keeps_records:
            write_json(path, record | more)

    def find_edited_parameter(self) -> str | None:
        """Of those that this stage has read. Others are free to change."""
        try:
            if (text := read_text(PARAMS)) != self._latest_text:
                self._latest, self._latest_text = read_yaml(PARAMS), text
            for path, value in list(self._read.items()):
                if resolve(object, self._latest, *path) != value:
                    return ".".join(path)
        except TstError:
            return str(PARAMS)
        return None


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except TstError as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def run(main: Callable[[Stage], None]) -> None:
    logging.getLogger("tst").addHandler(logging.StreamHandler())
    logging.getLogger("tst").setLevel(logging.INFO)
    with plain_errors():
        if len(sys.argv) not in (2, 3):
            raise TstError("A stage takes a dataset, and for some a method. See dvc.yaml.")
        stage, name = Stage(*sys.argv[1:]), os.environ.get("DVC_STAGE")
        with guarded(name, stage.find_edited_parameter) if name else nullcontext():
            main(stage)
