"""What the editor looks for, and how hard."""

from pydantic import Field, PositiveFloat

from tst.config import Settings
from tst.methods.editor.ranking import Effort, Proofreading, Ranking


class Editing(Settings):
    ranking: Ranking
    proofreading: Proofreading
    # Each effort goes on where the last stopped.
    efforts: list[Effort] = Field(min_length=1)
    boldness: PositiveFloat
    eight_bit: bool = False
