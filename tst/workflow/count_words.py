"""The training split, as typed, to the words that are no names."""

from pathlib import Path

from tst.corpus.splits import read_split, sample_each_style
from tst.storage.files import atomic_folder, write_json
from tst.text.protection import count_plain_words

_SENTENCES_PER_STYLE = 30_000


def count_words(text: Path, out: Path) -> None:
    sample = sample_each_style(read_split(text, "train"), _SENTENCES_PER_STYLE, seed=0)
    # By style, since one may have capitals and another none.
    words = {word for lines in sample.values() for word in count_plain_words(lines)}
    with atomic_folder(out) as folder:
        write_json(folder / "plain-words.json", sorted(words))
