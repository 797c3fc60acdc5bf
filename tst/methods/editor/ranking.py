"""How edits are scored, in nats, and how many are tried. docs/editor.md has the formula."""

from pydantic import Field

from tst.config import Settings


class Ranking(Settings):
    style_weight: float = Field(ge=0)
    # The log-odds of the target style from which more earns little.
    style_margin: float
    leftover_weight: float = Field(ge=0)
    lean_weight: float = Field(ge=0)
    tagger_weight: float = Field(ge=0)
    span_cost: float = Field(ge=0)
    word_cost: float = Field(ge=0)
    repeat_cost: float = Field(ge=0)
    content_weight: float = Field(ge=0)
    style_discount: float = Field(ge=0, le=1)

    def bolder(self, factor: float) -> "Ranking":
        """With style weighed `factor` times as much against content and fluency."""
        names = ("style_weight", "leftover_weight", "lean_weight")
        return self.model_copy(update={name: factor * getattr(self, name) for name in names})


class Proofreading(Settings):
    fluency_weight: float = Field(ge=0)
    # In nats for each word, or shorter rewrites would always read better.
    word_allowance: float = Field(ge=0)
    clash_weight: float = Field(ge=0)

    def bolder(self, factor: float) -> "Proofreading":
        return self.model_copy(update={"clash_weight": factor * self.clash_weight})


class Effort(Settings):
    # Only sentences whose best rewrite so far scores below this get the effort.
    below: float
    # Sets of spans that are filled: untried ones of the source, and ones of its best rewrite.
    fresh: int = Field(ge=0)
    further: int = Field(ge=0)
    beams: int = Field(gt=0)
    # The most rewrites that the tagger checks.
    checked: int = Field(gt=0)
