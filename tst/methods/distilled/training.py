"""Trains `paired`'s student on the teacher's pairs."""

from tst.methods.interface import TrainingJob
from tst.methods.paired.tasks import Lesson
from tst.methods.paired.training import lessons_in, train_student
from tst.methods.prompted.briefs import Brief, Pair, read_briefs
from tst.methods.prompted.corpus import note_examples
from tst.storage.files import read_json

# These only show the loss on pairs that the student has not seen.
_EVERY_HELD_OUT = 40


def train(job: TrainingJob) -> None:
    """Train and save a student. Turned round, a pair has a person's sentence as its rewrite."""
    pairs = read_json(job.inputs["taught-pairs"] / "pairs.json")
    kept = [pair for place, pair in enumerate(pairs) if place % _EVERY_HELD_OUT]
    briefs = read_briefs(job.inputs["examples"])
    held_out = _lessons(pairs[::_EVERY_HELD_OUT], briefs)
    train_student(job, _lessons(kept, briefs), held_out, job.texts())
    job.manifest.details["teaching"] = read_json(job.inputs["taught-pairs"] / "summary.json")
    openings = {brief.last_resort for brief in briefs.values()}
    job.manifest.details["stock_openings"] = sorted(filter(None, openings))
    note_examples(job)


def _lessons(pairs: list[Pair], briefs: dict[str, Brief]) -> list[Lesson]:
    """A source that needed the last resort is mostly a plain fact, which is no model of a style."""
    lessons = []
    for pair in pairs:
        forward, turned = lessons_in([pair])
        lead = briefs[forward.target].last_resort.lower()
        is_forced = lead and forward.rewrite.lower().startswith(lead)
        lessons += [forward] if is_forced else [forward, turned]
    return lessons
