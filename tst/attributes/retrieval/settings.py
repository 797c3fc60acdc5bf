"""How contents are compared."""

from typing import Literal

from tst.config import Settings


class IndexSettings(Settings):
    retriever: Literal["tfidf", "word-vectors", "sentence-encoder"]
    # The sentence encoder. Without `glove_file`, its input embeddings are the word vectors.
    encoder: str
    glove_file: str | None
