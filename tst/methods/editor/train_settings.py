"""How the editor is trained. The schedule's own keys are the infiller's."""

from pydantic import Field, PositiveInt

from tst.config import Settings
from tst.methods.editor.ranking import Effort, Ranking
from tst.training.schedule import FineTuning


class Round(Settings):
    sentences: PositiveInt
    effort: Effort


class EditorTraining(FineTuning):
    vocabulary: PositiveInt
    longest_fill: PositiveInt
    ranking: Ranking
    rounds: list[Round] = Field(min_length=1)
    tagger_epochs: float = Field(gt=0)
    tagger_rate: float = Field(gt=0)
