from collections import Counter

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from tests import tiny_models, toy
from tst.attributes.attention import AttentionDeleter, count_to_delete, score_heads
from tst.attributes.classifier import StyleClassifier
from tst.attributes.deleters import delete, load_deleter, make_deleter
from tst.attributes.deletion import Deletion, read_deletions
from tst.attributes.salience import SalienceDeleter
from tst.attributes.settings import DeleteSettings, HeadSettings, SalienceSettings
from tst.corpus.splits import write_split
from tst.errors import TstError
from tst.training.pretrained import load_tokenizer
from tst.training.schedule import FineTuning


@pytest.fixture(scope="module")
def classifier(artefacts):
    return StyleClassifier.load(artefacts["classifier"])


def test_classifier_tells_three_styles_apart(classifier):
    predicted = classifier.log_probabilities([line.split() for line in toy.LINES]).argmax(-1)
    expected = [style for style, lines in toy.CORPUS.items() for _ in lines]
    assert [classifier.styles[number] for number in predicted] == expected


def test_the_selected_head_deletes_the_adjective(artefacts):
    for style, deletions in read_deletions(artefacts["contents"] / "train.json").items():
        assert {tuple(one.attributes) for one in deletions} == {(a,) for a in toy.ADJECTIVES[style]}


def test_head_scores_follow_the_equations(classifier):
    sentences = ["the soup was vile .", "my tea is great !", "this bed was n't usual or grim ."]
    expected = torch.zeros(2, 2, dtype=torch.float64)
    for sentence in sentences:
        ids = classifier.tokenizer(sentence, return_tensors="pt")["input_ids"]
        attentions = classifier.network(ids, output_attentions=True).attentions
        for layer, head in [(0, 0), (0, 1), (1, 0), (1, 1)]:
            keep = torch.ones(ids.shape[1], dtype=torch.bool)
            keep[attentions[layer][0, head, 0, 1:-1].topk(ids.shape[1] // 4).indices + 1] = False
            first, *rest = (
                classifier.network(ids[:, keep]).logits[0].softmax(-1).sort(descending=True)[0]
            )
            expected[layer, head] += ((sum(rest) + 0.1) / (first + 0.1)).item() / len(sentences)
    settings = HeadSettings(sentences_per_style=1, share=0.25, smoothing=0.1)
    scores = score_heads(classifier, [sentence.split() for sentence in sentences], settings)
    assert torch.allclose(scores, expected, atol=1e-5)


@pytest.mark.parametrize(
    ("candidates", "length", "gamma", "count"),
    [
        (3, 9, None, 1),
        (4, 9, None, 2),
        (7, 9, None, 2),
        (8, 9, None, 3),
        (8, 11, 0.25, 2),
        (2, 2, 0.25, 1),
        (50, 100, 0.29, 29),
    ],
)
def test_how_many_words_go(candidates, length, gamma, count):
    assert count_to_delete(candidates, length, gamma) == count


def test_only_candidates_go_and_they_go_whole(classifier):
    sentences = [["it", "was", "n't", "the", "zanzibar", "."], ["it", "is", "...", "!"], []]
    deletions = AttentionDeleter(classifier, 0, 0, gamma=1.0).delete(sentences, None)
    assert [one.attributes for one in deletions] == [["n't", "zanzibar"], [], []]


def test_words_past_the_classifiers_limit_stay_in_the_content(classifier):
    words = ["soup"] * 300 + ["last"]
    (deletion,) = AttentionDeleter(classifier, 0, 0, None).delete([words], None)
    assert deletion.content == words[3:]


def test_a_model_that_cannot_serve_is_explained(gpt2, tmp_path):
    with pytest.raises(TstError, match=r"no \[CLS\] token"):
        StyleClassifier.from_pretrained(FineTuning(**toy.fine_tuning(gpt2)), ["a", "b"])
    with pytest.raises(TstError, match="Cannot load the model"):
        StyleClassifier.from_pretrained(FineTuning(**toy.fine_tuning(str(tmp_path))), ["a", "b"])


def test_salience_is_a_smoothed_ratio_strictly_above_the_threshold():
    train = {
        "a": [["bad", "x"]] * 5 + [["odd"]] * 2,
        "b": [["x"]] * 2 + [["bad"]],
        "c": [["x"]] * 9,
    }
    markers = SalienceDeleter.count(
        train, SalienceSettings(threshold=2, markers_per_style=9)
    ).markers
    assert markers == {"a": {"bad x": 6, "bad": 3, "odd": 3}, "b": {}, "c": {}}
    for threshold, cap in [(3, 9), (2, 1)]:
        settings = SalienceSettings(threshold=threshold, markers_per_style=cap)
        assert SalienceDeleter.count(train, settings).markers["a"] == {"bad x": 6}


SENTENCES = st.lists(st.lists(st.sampled_from("abc"), max_size=7), max_size=6)


@given(st.dictionaries(st.sampled_from("xyz"), SENTENCES, min_size=2), st.floats(1, 4))
def test_markers_and_deletions_equal_those_of_plain_counting(train, threshold):
    def ngrams(words):
        spans = [range(i, j) for j in range(len(words) + 1) for i in range(max(0, j - 4), j)]
        return [(" ".join(words[i] for i in span), span) for span in spans]

    counts = {s: Counter(n for words in train[s] for n, _ in ngrams(words)) for s in train}
    total = sum(counts.values(), Counter())
    settings = SalienceSettings(threshold=threshold, markers_per_style=1000)
    deleter = SalienceDeleter.count(train, settings)
    for style, own in counts.items():
        salience = {ngram: (own[ngram] + 1) / (total[ngram] - own[ngram] + 1) for ngram in own}
        markers = {ngram: value for ngram, value in salience.items() if value > threshold}
        assert deleter.markers[style] == markers
        assert [one.positions for one in deleter.delete(train[style], style)] == [
            sorted({i for ngram, span in ngrams(words) if ngram in markers for i in span})
            for words in train[style]
        ]


def test_overlapping_and_touching_markers_make_one_slot():
    deleter = SalienceDeleter({"a": {"b c": 9, "c d": 9, "e": 9, "g": 9}, "z": {"a": 9}})
    (deletion,) = deleter.delete([list("abcdefg")], "a")
    assert deletion.slots == [slice(1, 5), slice(6, 7)]
    assert deleter.delete([list("afg")], "unseen") == [Deletion(list("afg"), [0, 2])]


@pytest.mark.parametrize("kind", ["transformer", "salience"])
def test_mislabelled_sentences_leave_train_but_not_dev(artefacts, classifier, tmp_path, kind):
    lines = {"angry": ["the soup was vile .", "the soup was great ."]}
    for split in ("train", "dev"):
        write_split(tmp_path, split, lines)
    settings = DeleteSettings(
        deleter=kind, rule="gamma", gamma=0.2, sentences_per_style=None, min_confidence=0.5
    )
    deleter = tmp_path / "deleter"
    make_deleter(artefacts["head"], artefacts["markers"], settings, deleter)
    delete(tmp_path, artefacts["classifier"], deleter, settings, 0, tmp_path / "contents")
    (kept,) = read_deletions(tmp_path / "contents/train.json")["angry"]
    assert "vile" in kept.attributes
    assert len(read_deletions(tmp_path / "contents/dev.json")["angry"]) == 2
    assert load_deleter(deleter, classifier).delete([kept.words], "angry") == [kept]


def test_the_surer_half_stays_however_doubtful_it_is(artefacts, tmp_path):
    doubtful = [f"the {noun} was plain ." for noun in ("soup", "tea", "bed")]
    for split in ("train", "dev"):
        write_split(tmp_path, split, {"angry": ["the soup was vile .", *doubtful]})
    settings = DeleteSettings(
        deleter="transformer", rule="1/2/3", gamma=0.2, sentences_per_style=None, min_confidence=0.9
    )
    delete(tmp_path, artefacts["classifier"], artefacts["deleter"], settings, 0, tmp_path / "out")
    kept = read_deletions(tmp_path / "out/train.json")["angry"]
    assert len(kept) == 2
    assert any("vile" in one.words for one in kept)


def test_a_roberta_classifier_reads_words_with_their_spaces(tmp_path):
    folder = tiny_models.save_roberta(tmp_path / "roberta", toy.LINES)
    classifier = StyleClassifier.from_pretrained(FineTuning(**toy.fine_tuning(folder)), ["a", "b"])
    classifier.save_network(tmp_path)
    for tokenizer in (classifier.tokenizer, load_tokenizer(tmp_path / "network")):
        classifier.tokenizer = tokenizer
        ((ids, _),) = classifier.encode([["the", "soup", "was", "great"]])
        assert tokenizer.decode(ids, skip_special_tokens=True).strip() == "the soup was great"
