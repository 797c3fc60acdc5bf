"""Defines the settings of the steps that find a style's words, delete them and retrieve others."""

from typing import Literal

from pydantic import Field

from tst.config import Settings

Retriever = Literal["tfidf", "word-vectors", "sentence-encoder"]


class HeadSettings(Settings):
    """How the classifier's attention heads are compared."""

    sentences_per_style: int = Field(gt=0)
    # The share of word pieces that each head removes.
    share: float = Field(gt=0, lt=1)
    smoothing: float = Field(gt=0)


class SalienceSettings(Settings):
    """Which n-grams count as a style's markers."""

    threshold: float = Field(ge=1)
    markers_per_style: int = Field(gt=0)


class DeleteSettings(Settings):
    """How the corpus is divided into content and attributes."""

    deleter: Literal["transformer", "salience"]
    rule: Literal["1/2/3", "gamma"]
    gamma: float = Field(gt=0, le=1)
    # None takes the whole training set.
    sentences_per_style: int | None = Field(gt=0)
    # Training sentences that the classifier finds less likely to have their style are left out.
    min_confidence: float = Field(ge=0, lt=1)


class IndexSettings(Settings):
    """How contents are compared in retrieval."""

    retriever: Retriever
    # The sentence encoder. Without `glove_file`, its input embeddings are the word vectors.
    encoder: str
    glove_file: str | None
