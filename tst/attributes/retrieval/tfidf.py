"""Contents as TF-IDF vectors."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from tst.attributes.retrieval.search import Vectors
from tst.errors import TstError
from tst.storage.files import read_json, write_json
from tst.text.tokens import Words


class TfidfEncoder:
    NAME = "tfidf"

    def __init__(self, idf: dict[str, float]) -> None:
        self._idf = idf
        self._vectorizer = TfidfVectorizer(analyzer=list, vocabulary=list(idf), dtype=np.float32)
        self._vectorizer.idf_ = np.array(list(idf.values()), dtype=np.float32)

    @classmethod
    def fit(cls, contents: Sequence[Words]) -> "TfidfEncoder":
        if not any(contents):
            raise TstError("Every word was deleted, so there is no content to index. Delete less.")
        fitted = TfidfVectorizer(analyzer=list).fit(contents)
        return cls(dict(zip(fitted.get_feature_names_out(), fitted.idf_.tolist(), strict=True)))

    @classmethod
    def load(cls, folder: Path) -> "TfidfEncoder":
        return cls(read_json(folder / "idf.json"))

    def save(self, folder: Path) -> None:
        write_json(folder / "idf.json", self._idf)

    def encode(self, contents: Sequence[Words]) -> Vectors:
        return self._vectorizer.transform(contents)
