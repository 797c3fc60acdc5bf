"""Nearest TF-IDF vectors, beside scikit-learn's brute force."""

from functools import partial

import numpy as np
from sklearn.neighbors import NearestNeighbors

from benchmarks.speed.race import Scores, Track, Work, race, tabulate
from tst.attributes.retrieval import TfidfEncoder, Vectors, nearest_rows
from tst.corpus.splits import read_split

_QUERIES, _SENTENCES = 1000, 100_000


def measure(track: Track) -> Scores:
    rivals = {
        "ours": partial(_ours, track, _QUERIES),
        "scikit-learn": partial(_stock, track),
        "ours with ten times the queries": partial(_ours, track, 10 * _QUERIES),
    }
    finishes = race(rivals, track.turns)
    scores = tabulate(finishes)
    is_as_near = np.isclose(finishes["ours"].result, finishes["scikit-learn"].result, atol=1e-5)
    scores["scikit-learn"]["percent_same"] = 100 * float(is_as_near.mean())
    return scores


def _vectors(track: Track, query_count: int) -> tuple[Vectors, Vectors]:
    """A smaller corpus is repeated."""
    random, drawn = np.random.default_rng(0), []
    for split, count in (("train", _SENTENCES), ("dev", query_count)):
        groups = read_split(track.artefact("tokens"), split).values()
        lines = [line for group in groups for line in group]
        drawn.append([lines[i].split() for i in np.resize(random.permutation(len(lines)), count)])
    encoder = TfidfEncoder.fit(drawn[0])
    return encoder.encode(drawn[1]), encoder.encode(drawn[0])


def _ours(track: Track, query_count: int) -> Work:
    queries, rows = _vectors(track, query_count)
    return lambda: nearest_rows(queries, rows)[1]


def _stock(track: Track) -> Work:
    queries, rows = _vectors(track, _QUERIES)
    index = NearestNeighbors(n_neighbors=1, algorithm="brute", metric="cosine").fit(rows)
    return lambda: 1 - index.kneighbors(queries)[0][:, 0]
