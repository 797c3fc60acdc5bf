"""Trains `paired`'s student on the teacher's pairs."""

from tst.methods.interface import TrainingJob
from tst.methods.paired.training import lessons_in, train_student
from tst.methods.prompted.corpus import note_examples
from tst.storage.files import read_json

# These only show the loss on pairs that the student has not seen.
_EVERY_HELD_OUT = 40


def train(job: TrainingJob) -> None:
    """Train and save a student. Turned round, a pair has a person's sentence as its rewrite."""
    pairs = read_json(job.inputs["taught-pairs"] / "pairs.json")
    kept = [pair for place, pair in enumerate(pairs) if place % _EVERY_HELD_OUT]
    train_student(job, lessons_in(kept), lessons_in(pairs[::_EVERY_HELD_OUT]), job.texts())
    job.manifest.details["teaching"] = read_json(job.inputs["taught-pairs"] / "summary.json")
    note_examples(job)
