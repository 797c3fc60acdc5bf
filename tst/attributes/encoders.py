"""Turns sentences into dense vectors, with a pretrained encoder or with word vectors."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize
from tqdm import tqdm
from transformers import AutoModel

from tst.errors import TstError
from tst.storage.files import read_json, write_json
from tst.text.tokens import Words
from tst.training.batches import batches_by_length
from tst.training.pretrained import for_inference, load_network, load_tokenizer, save_pretrained

_NUMBER = re.compile(r"-?\d+(\.\d+)?(e[-+]?\d+)?")


class SentenceEncoder:
    """Encodes a sentence as the mean of a pretrained encoder's output states."""

    NAME = "sentence-encoder"

    def __init__(self, model: str | Path) -> None:
        self._network = for_inference(load_network(AutoModel, model))
        self._tokenizer = load_tokenizer(model)

    @classmethod
    def load(cls, folder: Path) -> "SentenceEncoder":
        """Return the encoder that `save` wrote into `folder`."""
        return cls(folder / "network")

    def save(self, folder: Path) -> None:
        save_pretrained(folder / "network", self._network, self._tokenizer)

    @torch.no_grad()
    def encode(self, contents: Sequence[Words]) -> NDArray[np.float32]:
        config = self._network.config
        limit = min(self._tokenizer.model_max_length, config.max_position_embeddings)
        texts = [" ".join(words) for words in contents]
        rows = self._tokenizer(texts, truncation=True, max_length=limit)["input_ids"]
        vectors = torch.empty(len(rows), config.hidden_size)
        batches = list(batches_by_length([len(row) for row in rows], max_tokens=2048))
        for batch in tqdm(batches, "encoding", unit="batch", delay=10, mininterval=2):
            ids = torch.tensor([rows[i] for i in batch], device=self._network.device)
            vectors[batch] = self._network(input_ids=ids).last_hidden_state.mean(1).cpu()
        return torch.nn.functional.normalize(vectors).numpy()


class WordVectorEncoder:
    """Encodes a sentence as the mean of its words' vectors, scaled to unit length.

    It holds vectors for the corpus's words only. As in TF-IDF, other words do not count.
    """

    NAME = "word-vectors"

    def __init__(self, words: list[str], vectors: NDArray[np.float32]) -> None:
        self._words, self._vectors = words, vectors
        self._counter = CountVectorizer(analyzer=list, vocabulary=words, dtype=np.float32)

    @classmethod
    def from_glove(cls, path: Path, vocabulary: set[str]) -> "WordVectorEncoder":
        """Return an encoder with the vectors that a GloVe text file has for `vocabulary`."""
        try:
            found = _read_glove(path, vocabulary)
        except OSError as error:
            raise TstError(f"Cannot read the GloVe file {path}: {error.strerror}.") from error
        if not found:
            raise TstError(f"{path} has a vector for none of the corpus's words.")
        print(f"{path} covers {len(found):,} of the corpus's {len(vocabulary):,} words")
        return cls(list(found), np.stack(list(found.values())))

    @classmethod
    def from_encoder(cls, model: str, vocabulary: set[str]) -> "WordVectorEncoder":
        """Return an encoder that gives each word the mean of its pieces' embeddings in `model`."""
        table = load_network(AutoModel, model).get_input_embeddings().weight.detach().numpy()
        words = sorted(vocabulary)
        pieces = load_tokenizer(model)(words, add_special_tokens=False)["input_ids"]
        vectors = [table[ids].sum(axis=0) / max(len(ids), 1) for ids in pieces]
        return cls(words, np.stack(vectors))

    @classmethod
    def load(cls, folder: Path) -> "WordVectorEncoder":
        """Return the encoder that `save` wrote into `folder`."""
        vectors = load_file(folder / "words.safetensors")["vectors"]
        return cls(read_json(folder / "words.json"), vectors)

    def save(self, folder: Path) -> None:
        write_json(folder / "words.json", self._words)
        save_file({"vectors": self._vectors}, folder / "words.safetensors")

    def encode(self, contents: Sequence[Words]) -> NDArray[np.float32]:
        return np.asarray(normalize(self._counter.transform(contents) @ self._vectors))


def _read_glove(path: Path, vocabulary: set[str]) -> dict[str, NDArray[np.float32]]:
    found: dict[str, NDArray[np.float32]] = {}
    width = 0
    with path.open("rb") as lines:
        for number, raw in enumerate(lines, start=1):
            fields = [field.decode("utf-8-sig", errors="replace") for field in raw.split()]
            is_word2vec_header = number == 1 and len(fields) == 2 and "".join(fields).isdigit()
            if not fields or is_word2vec_header:
                continue
            width = width or len(fields) - 1
            fault = f"Line {number} of {path} is not a word and {width or 'some'} numbers."
            # Counted from the right: a few of GloVe's "words" contain spaces.
            if not 0 < width < len(fields) or any(map(_NUMBER.fullmatch, fields[1:-width])):
                raise TstError(fault)
            word = " ".join(fields[:-width])
            if word in vocabulary and word not in found:
                try:
                    found[word] = np.asarray_chkfinite(fields[-width:], dtype=np.float32)
                except ValueError as error:
                    raise TstError(fault) from error
    return found
