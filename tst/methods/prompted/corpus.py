"""Finds the examples for each of a corpus's styles, and saves them as a `prompted` model."""

import logging
import shutil
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from tst.corpus.splits import read_split
from tst.errors import TstError
from tst.methods.interface import TrainingJob
from tst.methods.prompted.briefs import (
    BRIEFS_FILE,
    Pair,
    brief_for,
    read_briefs,
    written_name,
    written_sets,
)
from tst.storage.files import atomic_folder, read_json, write_json

if TYPE_CHECKING:
    from tst.attributes.linear import LinearClassifier

# A written set stands for a style of another name if so many of its pairs lead into that style.
_AGREEMENT = 0.85
_log = logging.getLogger(__name__)


def gather_examples(
    text: Path, pairs: Path, given: list[Pair], is_wanted: bool, uses_pairs: bool, out: Path
) -> None:
    """Write each style's brief into `out`, if any method wants them.

    The `given` pairs come first, then the corpus's own if it `uses_pairs`, and then our sets.
    """
    train = read_split(text, "train") if is_wanted else {}
    if given and train and not {style for pair in given for style in pair} & set(train):
        raise TstError(f"The examples' headers must name the styles: {', '.join(train)}.")
    shown = given or (read_json(pairs / "train.json") if uses_pairs and is_wanted else [])

    @cache
    def classifier() -> "LinearClassifier":
        # Imported here, because most styles are known by their names.
        from tst.attributes.linear import LinearClassifier

        return LinearClassifier(train)

    briefs = {}
    for style, samples in train.items():
        written = written_name(style, train)
        if not written and not any(style in pair for pair in shown):
            written = _likeliest_set(classifier(), style)
        briefs[style] = brief_for(style, written, shown, samples[:1000]).model_dump()
    with atomic_folder(out) as folder:
        write_json(folder / BRIEFS_FILE, briefs)


def train(job: TrainingJob) -> None:
    """Save the corpus's briefs, which are all that the model holds."""
    shutil.copyfile(job.inputs["examples"] / BRIEFS_FILE, job.out / BRIEFS_FILE)
    note_examples(job)


def note_examples(job: TrainingJob) -> None:
    """Say in the manifest whether our written examples had a part, since tables must tell."""
    briefs = read_briefs(job.inputs["examples"])
    is_written = any(briefs[style].origin == "written" for style in job.manifest.targets)
    job.manifest.details["written_examples"] = is_written


def _likeliest_set(classifier: "LinearClassifier", style: str) -> str | None:
    """Styles are often called `1` and `0`, or `5 stars`."""

    def gains(examples: Sequence[Sequence[str]]) -> list[float]:
        sources, rewrites = ([pair[side] for pair in examples] for side in (0, 1))
        after = classifier.probabilities(rewrites, style)
        return list(after - classifier.probabilities(sources, style))

    sets = {name: gains(one.brief.examples) for name, one in written_sets().items() if one.opposite}
    means = {
        name: sum(found) / len(found)
        for name, found in sets.items()
        if sum(gain > 0 for gain in found) >= _AGREEMENT * len(found)
    }
    name = max(means, key=means.__getitem__, default=None)
    if name is None or means[name] < 0.25:
        return None
    _log.info(f"The style {style} reads like {name}, so the examples for that are used.")
    return name
