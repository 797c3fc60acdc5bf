"""The from-scratch decoders, beside the same weights reading the whole prefix at every step."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import torch

from benchmarks.speed.profiling import billions_of_operations, percent_multiplying
from benchmarks.speed.race import Scores, Track, Work, race, tabulate
from tst.config import parse
from tst.corpus.splits import read_tokenized_split, sample_each_style
from tst.methods.ale.network import LatentModel
from tst.methods.ale.settings import AutoencoderTraining
from tst.methods.interface import TRAINED
from tst.methods.seq2seq.layers import Memory
from tst.methods.seq2seq.network import Batch, EncoderDecoder, load_vocabulary, load_weights
from tst.methods.style_transformer.network import StyleGenerator, sample_softly
from tst.methods.style_transformer.settings import AdversarialTraining
from tst.storage.model_folder import read_model

_BATCHES = 8


@dataclass
class _Prefix:
    memory: Memory
    vectors: list[torch.Tensor] = field(default_factory=list)

    def keep(self, rows: torch.Tensor) -> None:
        self.memory = Memory(*(part[rows] for part in self.memory))
        self.vectors = [vector[rows] for vector in self.vectors]


def recompute_prefixes(network: EncoderDecoder) -> None:
    """It still drops finished sentences, and scores only the last position."""
    begin = network.decoder.begin

    def next_logits(previous: torch.Tensor, prefix: _Prefix) -> torch.Tensor:
        prefix.vectors.append(previous)
        vectors = network.place(torch.stack(prefix.vectors, dim=1))
        return network.logits(network.decoder(vectors, begin(prefix.memory))[:, -1])

    vars(network.decoder)["begin"], vars(network)["next_logits"] = _Prefix, next_logits


def measure_soft_sampling(track: Track) -> Scores:
    return _compare(_sample, track)


def measure_ale_decoding(track: Track) -> Scores:
    return _compare(_decode, track)


def _compare(rival: Any, track: Track) -> Scores:
    rivals = {"ours": partial(rival, track, False), "recomputing": partial(rival, track, True)}
    finishes = race(rivals, track.turns)
    scores, pairs = tabulate(finishes), zip(*(one.result for one in finishes.values()), strict=True)
    same = [ours == theirs for ours, theirs in pairs]
    scores["recomputing"]["percent_same"] = 100 * sum(same) / len(same)
    for name, get_ready in rivals.items():
        work = get_ready()
        scores[name]["billions_of_operations"] = billions_of_operations(work)
        scores[name]["percent_multiplying"] = percent_multiplying(work)
    return scores


def _open(track: Track, method: str) -> tuple[dict[str, Any], int, int, list[Batch]]:
    """Its settings, its numbers of words and styles, and dev batches sorted as in training."""
    folder = track.artefact(method) / TRAINED
    manifest, vocabulary = read_model(folder), load_vocabulary(folder)
    settings = {key: value for key, value in manifest.settings.items() if key != "seed"}
    size, dev = settings["batch_size"], read_tokenized_split(track.artefact("tokens"), "dev")
    groups = sample_each_style(dev, _BATCHES * size // len(dev), seed=0).values()
    rows = sorted((vocabulary.encode(words) for group in groups for words in group), key=len)
    rows = [row for row in rows if len(row) <= settings["max_words"]]
    batches = [Batch.of(rows[i : i + size], torch.device("cpu")) for i in range(0, len(rows), size)]
    return settings, len(vocabulary), len(manifest.styles), batches


def _sample(track: Track, recomputes: bool) -> Work:
    """Forward and backward, as in training."""
    settings, words, styles, batches = _open(track, "style-transformer")
    sizes = parse(AdversarialTraining, settings, "train")
    folder = track.artefact("style-transformer") / TRAINED
    generator = load_weights(StyleGenerator(sizes, words, styles), folder)
    memories = [generator.read_words(x, generator.styles[[0] * len(x.ids)]) for x in batches]
    generator.requires_grad_(True)
    if recomputes:
        recompute_prefixes(generator)

    def sample() -> list[list[int]]:
        likeliest = []
        for memory in memories:
            sampled = sample_softly(generator, memory, sizes.temperature)
            sampled.own_vectors.sum().backward()
            words = sampled.distributions.detach().max(-1, keepdim=True).indices
            likeliest += sampled.unpack(words).squeeze(-1).tolist()
        return likeliest

    return sample


def _decode(track: Track, recomputes: bool) -> Work:
    settings, words, styles, batches = _open(track, "ale")
    model = LatentModel(parse(AutoencoderTraining, settings, "train"), words, styles)
    network = load_weights(model, track.artefact("ale") / TRAINED).autoencoder
    memories = [network.as_memory(network.encode(batch)) for batch in batches]
    if recomputes:
        recompute_prefixes(network)
    return lambda: [row for rows in map(network.decode_greedily, memories, batches) for row in rows]
