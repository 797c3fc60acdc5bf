"""Finds the training sentence of a given style whose content is nearest, by exact search."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from tst.attributes.deletion import Deletion, read_deletions, write_deletions
from tst.attributes.settings import IndexSettings
from tst.errors import TstError
from tst.storage.digests import digest_folder
from tst.storage.files import read_json, write_json
from tst.storage.model_folder import Manifest, write_model
from tst.text.tokens import Words

# Rows of unit length, or zero: a NumPy array or a SciPy CSR matrix.
Vectors = Any


def build_index(contents: Path, settings: IndexSettings, out: Path) -> None:
    """Save in `out` an index of the training sentences in `contents` that have attributes."""
    train = read_deletions(contents / "train.json")
    encoder = _make_encoder([one.content for group in train.values() for one in group], settings)
    # A sentence without attributes has none to lend.
    lenders = {style: [one for one in group if one.positions] for style, group in train.items()}
    manifest = Manifest("index", list(train), settings.model_dump(), digest_folder(contents))
    with write_model(out, manifest) as folder:
        Index.build(encoder, lenders).save(folder)


class ContentEncoder(Protocol):
    """Turns the contents of sentences into vectors, whose products are cosines."""

    NAME: str

    def encode(self, contents: Sequence[Words]) -> Vectors:
        """Return a row for each content."""
        ...

    def save(self, folder: Path) -> None:
        """Write into `folder` what it takes to load the encoder again."""
        ...


class TfidfEncoder:
    """Encodes a sentence as a sparse TF-IDF vector over the corpus's words."""

    NAME = "tfidf"

    def __init__(self, idf: dict[str, float]) -> None:
        self._idf = idf
        self._vectorizer = TfidfVectorizer(analyzer=list, vocabulary=list(idf), dtype=np.float32)
        self._vectorizer.idf_ = np.array(list(idf.values()), dtype=np.float32)

    @classmethod
    def fit(cls, contents: Sequence[Words]) -> "TfidfEncoder":
        """Return an encoder whose words and their weights come from `contents`."""
        if not any(contents):
            raise TstError("Every word was deleted, so there is no content to index. Delete less.")
        fitted = TfidfVectorizer(analyzer=list).fit(contents)
        return cls(dict(zip(fitted.get_feature_names_out(), fitted.idf_.tolist(), strict=True)))

    @classmethod
    def load(cls, folder: Path) -> "TfidfEncoder":
        """Return the encoder that `save` wrote into `folder`."""
        return cls(read_json(folder / "idf.json"))

    def save(self, folder: Path) -> None:
        write_json(folder / "idf.json", self._idf)

    def encode(self, contents: Sequence[Words]) -> Vectors:
        return self._vectorizer.transform(contents)


def _make_encoder(contents: list[Words], settings: IndexSettings) -> ContentEncoder:
    # Imported here, because transformers takes seconds to load and TF-IDF does not need it.
    if settings.retriever == "tfidf":
        return TfidfEncoder.fit(contents)
    if settings.retriever == "sentence-encoder":
        from tst.attributes.encoders import SentenceEncoder

        return SentenceEncoder(settings.encoder)
    from tst.attributes.encoders import WordVectorEncoder

    vocabulary = {word for words in contents for word in words}
    if settings.glove_file is not None:
        return WordVectorEncoder.from_glove(Path(settings.glove_file).expanduser(), vocabulary)
    return WordVectorEncoder.from_encoder(settings.encoder, vocabulary)


def _load_encoder(folder: Path) -> ContentEncoder:
    retriever = read_json(folder / "index.json")["retriever"]
    if retriever == TfidfEncoder.NAME:
        return TfidfEncoder.load(folder)
    from tst.attributes.encoders import SentenceEncoder, WordVectorEncoder

    return (SentenceEncoder if retriever == SentenceEncoder.NAME else WordVectorEncoder).load(
        folder
    )


class Neighbour(NamedTuple):
    """A sentence that was retrieved, and how near its content is."""

    sentence: Deletion
    cosine: float


@dataclass(frozen=True)
class Index:
    """Training sentences, searchable by content within each style."""

    encoder: ContentEncoder
    sentences: dict[str, list[Deletion]]
    vectors: dict[str, Vectors]

    @classmethod
    def build(cls, encoder: ContentEncoder, sentences: dict[str, list[Deletion]]) -> "Index":
        """Return an index of each style's sentences. A style that has none is left out."""
        sentences = {style: group for style, group in sentences.items() if group}
        vectors = {
            style: encoder.encode([one.content for one in group])
            for style, group in sentences.items()
        }
        return cls(encoder, sentences, vectors)

    @classmethod
    def load(cls, folder: Path) -> "Index":
        """Return the index saved in `folder`, with whichever encoder it was built by."""
        encoder = _load_encoder(folder)
        sentences = read_deletions(folder / "sentences.json")
        vectors = {
            style: _load_vectors(folder / f"vectors-{number}.safetensors")
            for number, style in enumerate(sentences)
        }
        return cls(encoder, sentences, vectors)

    def save(self, folder: Path) -> None:
        """Write the sentences, their vectors and the encoder into `folder`."""
        write_json(folder / "index.json", {"retriever": self.encoder.NAME})
        write_deletions(folder / "sentences.json", self.sentences)
        self.encoder.save(folder)
        for number, style in enumerate(self.sentences):
            _save_vectors(folder / f"vectors-{number}.safetensors", self.vectors[style])

    def nearest(self, contents: Sequence[Words], style: str) -> list[Neighbour | None]:
        """Return each content's nearest sentence of `style`, or None if the index holds none."""
        return [own[0] if own else None for own in self.nearest_few(contents, style, 1)]

    def nearest_few(
        self, contents: Sequence[Words], style: str, count: int
    ) -> list[list[Neighbour]]:
        """Return up to `count` sentences of `style` for each content, the nearest first."""
        found: list[list[Neighbour]] = [[] for _ in contents]
        if style not in self.sentences or not contents:
            return found
        queries, taken = self.encoder.encode(contents), list[NDArray[np.int64]]()
        for _ in range(min(count, len(self.sentences[style]))):
            rows, cosines = nearest_rows(queries, self.vectors[style], taken=taken)
            taken.append(rows)
            for own, row, cosine in zip(found, rows.tolist(), cosines.tolist(), strict=True):
                own.append(Neighbour(self.sentences[style][row], cosine))
        return found


def nearest_rows(
    queries: Vectors,
    rows: Vectors,
    query_block: int = 256,
    row_block: int = 4096,
    taken: Sequence[NDArray[np.int64]] = (),
) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """Return each query's nearest row and its cosine. Of equally near rows, the first wins.

    Each of `taken` holds one row for each query to pass over. Only one block of cosines is in
    memory at a time, whatever the sizes.
    """
    nearest = np.zeros(queries.shape[0], dtype=np.int64)
    cosines = np.full(queries.shape[0], -np.inf, dtype=np.float32)
    for first_query in range(0, queries.shape[0], query_block):
        part = slice(first_query, first_query + query_block)
        # Common words make nearly every cosine nonzero, so the queries are made dense, over
        # only the words that they use.
        used = np.unique(queries[part].indices) if sparse.issparse(queries) else slice(None)
        columns = queries[part][:, used].T
        columns = columns.toarray(order="C") if sparse.issparse(columns) else columns
        for first_row in range(0, rows.shape[0], row_block):
            block = rows[first_row : first_row + row_block][:, used] @ columns  # (row, query)
            for earlier in taken:
                (owners,) = np.nonzero(earlier[part] // row_block == first_row // row_block)
                block[earlier[part][owners] - first_row, owners] = -np.inf
            best = block.max(axis=0)
            is_nearer = best > cosines[part]
            nearest[part][is_nearer] = block[:, is_nearer].argmax(axis=0) + first_row
            cosines[part][is_nearer] = best[is_nearer]
    return nearest, cosines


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
