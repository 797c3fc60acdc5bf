"""Plot data as CSV."""

from pathlib import Path

import pandas as pd

from tst.storage.files import write_text


def write_frame(path: Path, frame: pd.DataFrame) -> None:
    write_text(path, frame.to_csv(index=False, lineterminator="\n"))


def read_frame(path: Path, *text_columns: str) -> pd.DataFrame:
    """In `text_columns`, `null` and `0` are words and an empty cell is an empty text."""
    return pd.read_csv(path, dtype=dict.fromkeys(text_columns, str), keep_default_na=False)
