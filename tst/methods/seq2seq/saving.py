"""A trained network and its vocabulary in a model folder."""

from pathlib import Path
from typing import TypeVar

import numpy as np
from safetensors.torch import load_file, save_file
from torch import nn

from tst.methods.job import TrainingJob
from tst.methods.seq2seq.corpus import Corpus
from tst.methods.seq2seq.vocabulary import Vocabulary
from tst.storage.files import read_json, write_csv, write_json
from tst.training.checkpoints import Progress
from tst.training.devices import choose_device

Network = TypeVar("Network", bound=nn.Module)
_WEIGHTS, _WORDS = "weights.safetensors", "words.json"


def save_trained(job: TrainingJob, network: nn.Module, corpus: Corpus, progress: Progress) -> None:
    save_file(network.state_dict(), job.out / _WEIGHTS)
    write_json(job.out / _WORDS, corpus.vocabulary.words)
    write_csv(job.out / "curve.csv", progress.curve)
    lengths = np.concatenate(corpus.lengths)
    job.manifest.scores = progress.best_point
    job.manifest.details = {
        # Later positions were too rare in training to be read reliably.
        "longest_sentence": int(np.quantile(lengths, 0.999, method="higher")),
        "examples": len(lengths),
        "examples_too_long": corpus.too_long,
    }


def load_vocabulary(folder: Path) -> Vocabulary:
    return Vocabulary(read_json(folder / _WORDS))


def load_weights(network: Network, folder: Path) -> Network:
    network.load_state_dict(load_file(folder / _WEIGHTS))
    return network.to(choose_device()).eval().requires_grad_(False)
