import pytest

from tests import toy
from tst.attributes.deletion import Deletion
from tst.attributes.salience import count_markers
from tst.attributes.settings import SalienceSettings
from tst.corpus.splits import write_split
from tst.methods.baselines.lookup import fill_slots, is_candidate
from tst.methods.model import Model


def marked(text):
    """Capitals are deleted."""
    return Deletion(text.lower().split(), [i for i, w in enumerate(text.split()) if w.isupper()])


@pytest.mark.parametrize(
    ("source", "neighbour", "expected"),
    [
        ("BAD food , SO RUDE staff .", "VERY GOOD x NICE", "very good food , nice staff ."),
        ("BAD food , RUDE staff .", "GOOD x", "good food , staff ."),
        ("BAD food ! !", "GOOD x LOVE IT", "good food love it ! !"),
        ("just food", "x GOOD", "just food good"),
    ],
)
def test_template_fills_slots(source, neighbour, expected):
    assert fill_slots(marked(source), marked(neighbour)) == expected.split()


def test_template_candidates():
    assert is_candidate(marked("a b c d GOOD ."))
    assert not is_candidate(marked("a b c GOOD ."))
    assert not is_candidate(marked("a b c d e ."))
    assert not is_candidate(Deletion([*"abcde", "good", "."], [5, 6]))


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("copy", "Bad soup for my aunt!"),
        ("retrieve-only", "hot soup for one more lunch good"),
        ("template", "good soup for my aunt !"),
    ],
)
def test_baselines_from_corpus_to_rewrite(tmp_path, method, expected):
    corpus = {
        "negative": ["bad soup", "a bad room", "so bad"],
        "positive": ["hot soup for one more lunch good", "a good room with two beds", "good view"],
    }
    artefacts = {"tokens": tmp_path / "tokens", "markers": tmp_path / "markers"}
    for split in ("train", "dev"):
        write_split(artefacts["tokens"], split, corpus)
    settings = SalienceSettings(threshold=3, markers_per_style=9)
    count_markers(artefacts["tokens"], settings, artefacts["markers"])
    model = Model(toy.train_method(method, artefacts, tmp_path, {}, {}))
    sentences = ["Bad soup for my aunt!", "", "Nothing  shared"]
    assert model.transfer(sentences, "positive", "negative") == [expected, *sentences[1:]]
