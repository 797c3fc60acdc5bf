import math
import tracemalloc
from typing import get_args

import numpy as np
import pytest
from scipy import sparse
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

from tests import toy
from tst.attributes.deletion import Deletion
from tst.attributes.encoders import WordVectorEncoder
from tst.attributes.retrieval import Index, TfidfEncoder, build_index, nearest_rows
from tst.attributes.settings import IndexSettings, Retriever
from tst.errors import TstError


def unit_vectors(count, seed):
    return normalize(np.random.default_rng(seed).normal(size=(count, 12)).astype(np.float32))


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_blockwise_search_is_exact(form):
    queries, rows = unit_vectors(50, 0), unit_vectors(300, 1)
    distances, expected = NearestNeighbors(metric="cosine").fit(rows).kneighbors(queries, 1)
    found, cosines = nearest_rows(form(queries), form(np.vstack([rows, rows])), 7, 64)
    assert found.tolist() == expected[:, 0].tolist()
    assert cosines == pytest.approx(1 - distances[:, 0], abs=1e-5)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_passing_over_the_rows_found_gives_the_next_nearest(form):
    queries, rows, taken = unit_vectors(50, 0), unit_vectors(300, 1), []
    _, expected = NearestNeighbors(metric="cosine").fit(rows).kneighbors(queries, 4)
    for _ in range(4):
        taken.append(nearest_rows(form(queries), form(rows), 7, 64, taken)[0])
    assert np.transpose(taken).tolist() == expected.tolist()


def test_an_index_gives_no_more_neighbours_than_it_holds():
    lenders = [Deletion(text.split(), [0]) for text in ("fine tea pot", "nice tea", "good desk")]
    index = Index.build(TfidfEncoder.fit([one.content for one in lenders]), {"calm": lenders})
    (found,) = index.nearest_few([["tea"]], "calm", 5)
    assert [one.sentence.attributes for one in found] == [["nice"], ["fine"], ["good"]]
    assert index.nearest_few([["tea"]], "happy", 5) == [[]]


def test_search_never_holds_all_cosines():
    queries, rows = unit_vectors(2000, 0), unit_vectors(40_000, 1)
    tracemalloc.start()
    nearest_rows(queries, rows)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 4 * len(queries) * len(rows) / 5


def test_tfidf_weighs_rare_words_more():
    vector = TfidfEncoder.fit([["a", "!"], ["a"], ["a"]]).encode([["a", "!", "unseen"]])
    rare = math.log(4 / 2) + 1
    assert vector.toarray()[0] == pytest.approx(np.array([rare, 1]) / math.hypot(rare, 1))


@pytest.mark.parametrize("retriever", get_args(Retriever))
def test_each_retriever_finds_the_same_content_in_the_target_style(
    artefacts, bert, tmp_path, retriever
):
    settings = IndexSettings(retriever=retriever, encoder=bert, glove_file=None)
    build_index(artefacts["contents"], settings, tmp_path / "index")
    index = Index.load(tmp_path / "index")
    contents = [["my", "tea", "is", "!"], ["the", "desk", "was", "."]]
    for content, found in zip(contents, index.nearest(contents, "calm"), strict=True):
        assert found.sentence.content == content
        assert found.sentence.attributes[0] in toy.ADJECTIVES["calm"]
        assert found.cosine == pytest.approx(1, abs=1e-5)
    assert math.isfinite(index.nearest([[]], "calm")[0].cosine)
    assert index.nearest([], "calm") == []


@pytest.mark.parametrize(
    "text",
    [
        "cat 1 0\ndog 0 1\n. . . 5 5\n",
        "\ufeffcat 1.0 0.0 \r\n\r\ndog\t0\t1e0",
        "2 2\ncat 1 0\ndog 0 1\n",
    ],
)
def test_glove_vectors_are_averaged(tmp_path, text):
    (tmp_path / "glove").write_bytes(text.encode())
    encoder = WordVectorEncoder.from_glove(tmp_path / "glove", {"cat", "dog", "."})
    vector = encoder.encode([["cat", "dog", "dog", "."]])[0]
    assert vector == pytest.approx(np.array([1, 2]) / math.sqrt(5))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dog 0 1\ncat 1\n", "Line 2"),
        ("dog 0 1\ncat 1 2 3\n", "Line 2"),
        ("cat 1 x\n", "Line 1"),
        ("cat 1 nan\n", "Line 1"),
        ("cat,1,0\n", "Line 1"),
        ("dog 0 1\n", "none of the corpus's words"),
    ],
)
def test_a_bad_glove_file_is_explained(tmp_path, text, message):
    (tmp_path / "glove").write_text(text)
    with pytest.raises(TstError, match=message):
        WordVectorEncoder.from_glove(tmp_path / "glove", {"cat"})
