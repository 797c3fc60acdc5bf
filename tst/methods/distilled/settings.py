"""Defines how much a teacher is asked to write, and which of its rewrites are kept."""

from pydantic import Field, PositiveFloat, PositiveInt

from tst.methods.prompted.declaration import Asking


class Teaching(Asking):
    """docs/parameters.md explains each key."""

    sentences: PositiveInt
    # Target style -> its weight in sharing out the sentences. Any other has 1.
    effort: dict[str, PositiveFloat]
    least_kept: float = Field(ge=0, le=1)
