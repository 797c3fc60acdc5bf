"""How hard the editor looks."""

from pydantic import Field

from tst.config import Settings
from tst.methods.editor.ranking import Effort


class Editing(Settings):
    # Each effort goes on where the last stopped, for the sentences that it left unsettled.
    efforts: list[Effort] = Field(min_length=1)
    # An edit with this score settles its sentence.
    good_score: float
    # Multiplies the ranking's weights of style against those of content.
    boldness: float = Field(gt=0)
