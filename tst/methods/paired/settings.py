"""Defines how a student is trained."""

from pydantic import Field

from tst.training.schedule import FineTuning


class StudentTraining(FineTuning):
    """docs/parameters.md explains each key."""

    # Each step also has so many texts whose style the student must tell.
    judged_per_step: int = Field(gt=0)
