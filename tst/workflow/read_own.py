"""A user's file to texts by style."""

from pathlib import Path

import regex

from tst.corpus.labelled import read_labelled
from tst.corpus.own_source import OwnSource
from tst.corpus.splits import write_split
from tst.errors import TstError
from tst.storage.files import atomic_folder


def read_own(source: OwnSource, out: Path) -> None:
    by_style = read_labelled(Path(source.path), source.text_column, source.style_column)
    # Styles become parts of file names.
    named = {regex.sub(r"[^\w+-]", "_", style): texts for style, texts in by_style.items()}
    if len(named) < len(by_style):
        raise TstError(f"Some styles differ only in punctuation: {', '.join(by_style)}.")
    with atomic_folder(out) as folder:
        write_split(folder, "all", named)
