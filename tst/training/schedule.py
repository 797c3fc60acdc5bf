"""Defines the budget and optimiser settings that every trainer shares."""

from pydantic import Field, PositiveInt

from tst.config import Settings


class Schedule(Settings):
    """How long and how fast a network learns. docs/parameters.md explains each key."""

    steps: int = Field(gt=0)
    batch_size: int = Field(gt=0)
    learning_rate: float = Field(gt=0)
    warmup: float = Field(ge=0, lt=1)
    weight_decay: float = Field(ge=0)
    max_gradient_norm: float = Field(gt=0)
    validate_every: int = Field(gt=0)
    dev_sentences_per_style: int = Field(gt=0)
    mixed_precision: bool = False

    def rate_factor(self, step: int) -> float:
        """Return the share of the peak rate at `step`, from zero: it rises, then falls linearly."""
        warmup_steps = int(self.warmup * self.steps)
        if step < warmup_steps:
            return (step + 1) / warmup_steps
        return (self.steps - step) / (self.steps - warmup_steps)


class FineTuning(Schedule):
    """A schedule that starts from a pretrained network."""

    # A name on the Hugging Face hub, or a folder.
    model: str
    max_tokens: int = Field(ge=8)
    dropout: float = Field(ge=0, lt=1)
    freeze_embeddings: bool


class LanguageSettings(Schedule):
    """How the language model is trained."""

    vocabulary: PositiveInt
