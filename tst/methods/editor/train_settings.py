"""How the editor is trained. The schedule's own keys are the infiller's."""

from pydantic import Field, PositiveFloat, PositiveInt

from tst.methods.editor.ranking import Effort, Ranking
from tst.training.schedule import FineTuning


class EditorTraining(FineTuning):
    decoder_layers: PositiveInt
    vocabulary: PositiveInt
    longest_fill: PositiveInt
    # Sentences for each of the infiller's steps, so that `steps` scales the whole training.
    spoiled_per_step: PositiveFloat
    searched_per_step: list[PositiveFloat]  # by round
    ranking: Ranking
    efforts: list[Effort] = Field(min_length=1)
    tagger_epochs: PositiveFloat
    tagger_rate: PositiveFloat
