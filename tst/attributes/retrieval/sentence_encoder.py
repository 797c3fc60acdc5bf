"""Contents as a pretrained encoder's mean-pooled output."""

from collections.abc import Sequence
from pathlib import Path

import torch
from tqdm import tqdm
from transformers import AutoModel

from tst.attributes.retrieval.search import Vectors
from tst.text.tokens import Words
from tst.training.batches import batches_by_length
from tst.training.inference import for_inference
from tst.training.pretrained import load_network, load_tokenizer


class SentenceEncoder:
    NAME = "sentence-encoder"

    def __init__(self, model: str | Path) -> None:
        self._network = for_inference(load_network(AutoModel, model))
        self._tokenizer = load_tokenizer(model)

    @classmethod
    def load(cls, folder: Path) -> "SentenceEncoder":
        return cls(folder / "network")

    def save(self, folder: Path) -> None:
        self._network.save_pretrained(folder / "network")
        self._tokenizer.save_pretrained(folder / "network")

    @torch.no_grad()
    def encode(self, contents: Sequence[Words]) -> Vectors:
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
