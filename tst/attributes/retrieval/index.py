"""Training sentences, searchable by content within each style."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple, Protocol

import numpy as np
from safetensors.numpy import load_file, save_file
from scipy import sparse

from tst.attributes.deletion import Deletion, read_deletions, write_deletions
from tst.attributes.retrieval.search import Vectors, nearest_rows
from tst.storage.files import read_json, write_json
from tst.text.tokens import Words

# By name, so that opening a TF-IDF index does not load the neural libraries.
ENCODERS = {
    "tfidf": "tst.attributes.retrieval.tfidf:TfidfEncoder",
    "word-vectors": "tst.attributes.retrieval.word_vectors:WordVectorEncoder",
    "sentence-encoder": "tst.attributes.retrieval.sentence_encoder:SentenceEncoder",
}


class Encoder(Protocol):
    NAME: str

    def encode(self, contents: Sequence[Words]) -> Vectors: ...

    def save(self, folder: Path) -> None: ...


class Neighbour(NamedTuple):
    sentence: Deletion
    cosine: float


@dataclass(frozen=True)
class Index:
    encoder: Encoder
    sentences: dict[str, list[Deletion]]
    vectors: dict[str, Vectors]

    @classmethod
    def build(cls, encoder: Encoder, sentences: dict[str, list[Deletion]]) -> "Index":
        sentences = {style: group for style, group in sentences.items() if group}
        vectors = {
            style: encoder.encode([one.content for one in group])
            for style, group in sentences.items()
        }
        return cls(encoder, sentences, vectors)

    @classmethod
    def load(cls, folder: Path) -> "Index":
        encoder = resolve_name(ENCODERS[read_json(folder / "index.json")["retriever"]]).load(folder)
        sentences = read_deletions(folder / "sentences.json")
        vectors = {
            style: _load_vectors(folder / f"vectors-{number}.safetensors")
            for number, style in enumerate(sentences)
        }
        return cls(encoder, sentences, vectors)

    def save(self, folder: Path) -> None:
        write_json(folder / "index.json", {"retriever": self.encoder.NAME})
        write_deletions(folder / "sentences.json", self.sentences)
        self.encoder.save(folder)
        for number, style in enumerate(self.sentences):
            _save_vectors(folder / f"vectors-{number}.safetensors", self.vectors[style])

    def nearest(self, contents: Sequence[Words], style: str) -> list[Neighbour | None]:
        """None where the index holds no sentence of `style`."""
        if style not in self.sentences or not contents:
            return [None] * len(contents)
        rows, cosines = nearest_rows(self.encoder.encode(contents), self.vectors[style])
        return [
            Neighbour(self.sentences[style][row], cosine)
            for row, cosine in zip(rows.tolist(), cosines.tolist(), strict=True)
        ]


def _save_vectors(path: Path, vectors: Vectors) -> None:
    if sparse.issparse(vectors):
        parts = {name: getattr(vectors, name) for name in ("data", "indices", "indptr")}
        save_file(parts | {"shape": np.array(vectors.shape)}, path)
    else:
        save_file({"dense": np.ascontiguousarray(vectors)}, path)


def _load_vectors(path: Path) -> Vectors:
    parts = load_file(path)
    if "dense" in parts:
        return parts["dense"]
    return sparse.csr_matrix((parts["data"], parts["indices"], parts["indptr"]), parts["shape"])
