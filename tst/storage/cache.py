"""Keeps downloads, judges, their verdicts and a teacher's replies between runs."""

import json
import os
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from platformdirs import user_cache_path
from tqdm import tqdm

from tst.errors import TstError
from tst.storage.digests import digest_value

T = TypeVar("T")
Numbers = Sequence[float]
# So that an interrupted run keeps most of its work.
_KEYS_PER_COMMIT = 2000


def cache_folder() -> Path:
    return Path(os.environ.get("TST_CACHE") or user_cache_path("tst")).expanduser()


def remembered(
    owner: object,
    keys: Sequence[str],
    compute: Callable[[list[str]], Sequence[T]],
    folder: str = "verdicts",
    are_lasting: Callable[[list[T]], bool] = bool,
) -> list[T]:
    """Return one result per key, computed only if new. `owner` is all else that they depend on.

    Results that were computed together are stored only if they `are_lasting`.
    """
    path = cache_folder() / folder / f"{digest_value(owner)[:24]}.sqlite"
    advice = "Delete it, or set TST_CACHE to another folder."
    return remembered_in(path, keys, compute, advice, are_lasting)


def remembered_in(
    path: Path,
    keys: Sequence[str],
    compute: Callable[[list[str]], Sequence[T]],
    advice: str = "Check the disk, or delete that file.",
    are_lasting: Callable[[list[T]], bool] = bool,
) -> list[T]:
    """Return one result per key, computed only if the file at `path` lacks it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=60)) as store:
            store.execute("create table if not exists results (key primary key, numbers)")
            known = {}
            for key in set(keys):
                query = "select numbers from results where key = ?", [digest_value(key)]
                if found := store.execute(*query).fetchone():
                    known[key] = json.loads(found[0])
            # Sorted, so that texts which begin alike are computed together.
            new = sorted(set(keys) - set(known))
            starts = range(0, len(new), _KEYS_PER_COMMIT)
            for start in tqdm(starts, "judging", unit="batch", delay=10, disable=len(starts) < 2):
                part = new[start : start + _KEYS_PER_COMMIT]
                known.update(zip(part, compute(part), strict=True))
                if not are_lasting([known[key] for key in part]):
                    continue
                rows = [(digest_value(key), json.dumps(known[key])) for key in part]
                with store:
                    store.executemany("insert or replace into results values (?, ?)", rows)
    except (OSError, sqlite3.Error) as error:
        raise TstError(f"Cannot use the cache {path}: {error}. {advice}") from error
    return [known[key] for key in keys]
