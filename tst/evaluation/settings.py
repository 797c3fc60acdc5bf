"""How the fastText judge is trained."""

from pydantic import Field

from tst.config import Settings


class FastTextSettings(Settings):
    dimensions: int = Field(gt=0)
    word_ngrams: int = Field(gt=0)
    buckets: int = Field(gt=0)
    epochs: int = Field(gt=0)
    learning_rate: float = Field(gt=0)
