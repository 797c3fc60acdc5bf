import shutil
from collections import Counter
from dataclasses import replace
from unittest.mock import patch

import pytest
import torch

import tst
from tests import toy
from tst.attributes.deletion import Deletion, read_deletions, write_deletions
from tst.attributes.language_model import LanguageModel
from tst.errors import TstError
from tst.methods.gst.declaration import Decoding
from tst.methods.gst.decoding import BlindRewriter, Candidate, choose, decode, find_respellings
from tst.methods.gst.network import PieceGenerator, PieceVocabulary
from tst.methods.gst.training import Example, ReconstructionTask, noisy_attributes
from tst.methods.model import Model
from tst.storage.digests import digest_files_in
from tst.storage.model_folder import read_model
from tst.training.schedule import FineTuning

DECODING = {"beams": 5, "style_weight": 10}
GUIDED = DECODING | {"attributes": {}}
NOISE = {"same_style_noise": 0.05, "other_style_noise": 0.05}


@pytest.fixture(scope="module")
def blind(artefacts, language_model, tmp_path_factory):
    settings = toy.fine_tuning(language_model, steps=400, max_tokens=14)
    return toy.train_method("b-gst", artefacts, tmp_path_factory.mktemp("b"), settings, DECODING)


@pytest.fixture(scope="module")
def guided(artefacts, gpt2, tmp_path_factory):
    settings, decoding = toy.fine_tuning(gpt2, steps=300) | NOISE, DECODING | {"attributes": {}}
    return toy.train_method("g-gst", artefacts, tmp_path_factory.mktemp("g"), settings, decoding)


def assert_transfers(folder):
    model = Model(folder)
    for target, adjectives in toy.ADJECTIVES.items():
        first, second = model.transfer(["the soup was vile .", "my desk is lovely !"], target)
        assert first in {f"the soup was {word} ." for word in adjectives}
        assert second in {f"my desk is {word} !" for word in adjectives}


def test_b_gst_changes_the_style_and_keeps_the_content(blind):
    assert_transfers(blind)


def test_g_gst_does_too_from_a_moved_folder_without_pickles(guided, tmp_path):
    moved = shutil.copytree(guided, tmp_path / "moved")
    assert_transfers(moved)
    suffixes = {path.suffix for path in moved.rglob("*") if path.is_file()}
    assert suffixes == {".json", ".safetensors", ".csv", ".md"}


@pytest.mark.parametrize("word", toy.ADJECTIVES["happy"])
def test_g_gst_uses_the_users_attributes(guided, artefacts, tmp_path, word):
    decoding = DECODING | {"attributes": {"happy": word.upper()}}
    toy.package_method("g-gst", guided / "trained", artefacts, decoding, tmp_path / "m")
    rewrites = Model(tmp_path / "m").transfer(["the coat was grim ."], "happy")
    assert rewrites == [f"the coat was {word} ."]
    typed = tst.load(guided).transfer("The coat was grim.", "happy", attributes=word)
    assert typed == f"The coat was {word}."


def test_each_neighbour_adds_candidates_to_its_own_sentence(guided):
    sentences = [["the", noun, "was", "vile", "."] for noun in ("coat", "soup")]
    rewriter = Model(guided, beams=1, neighbours=3).rewriter
    for sentence, own in zip(sentences, rewriter.propose(sentences, "angry", "happy"), strict=True):
        assert [one.words[1] for one in own] == [sentence[1]] * 3
        assert len({one.words[3] for one in own}) > 1


def test_unknown_styles_list_the_known(guided, artefacts, tmp_path):
    with pytest.raises(TstError, match="'sad'; choose from: angry, calm, happy"):
        Model(guided).transfer(["x"], "sad")
    toy.package_method(
        "g-gst",
        guided / "trained",
        artefacts,
        DECODING | {"attributes": {"sad": "x"}},
        tmp_path / "m",
    )
    with pytest.raises(TstError, match="attributes: unknown style 'sad'"):
        Model(tmp_path / "m")


def test_gamma_deletes_more_without_retraining(guided):
    nouns = [f"the {noun} was vile ." for noun in toy.NOUNS]

    def kept(gamma):
        rewrites = Model(guided, gamma=gamma).transfer(nouns, "happy")
        return sum(noun in line.split() for noun, line in zip(toy.NOUNS, rewrites, strict=True))

    assert kept(1.0) < kept(0.2) == len(nouns)


@pytest.mark.parametrize(
    ("source", "gamma", "is_whole"),
    [("other", None, True), ("other", 0.2, False), ("angry", None, False), (None, None, False)],
)
def test_a_source_of_no_trained_style_reaches_the_generator_whole(blind, source, gamma, is_whole):
    with patch.object(PieceVocabulary, "blind_prompt", autospec=True, return_value=[1, 2]) as spy:
        Model(blind, gamma=gamma).transfer(["the soup was vile ."], "happy", source)
    assert (" ".join(spy.call_args.args[2]) == "the soup was vile .") == is_whole


@pytest.mark.parametrize(
    ("sentence", "below", "deleted"),
    [
        ("the soup was coat desk tea vile .", 0, 2),
        ("the soup was coat desk tea vile .", 1, 1),
        ("the soup was vile grim foul vile .", 0.5, 2),
    ],
)
def test_one_word_is_deleted_if_no_style_is_left(blind, sentence, below, deleted):
    rewriter = Model(blind, one_word_below=below).rewriter
    rewriter._deleter = replace(rewriter._deleter, gamma=None)
    with patch.object(PieceVocabulary, "blind_prompt", autospec=True, return_value=[1, 2]) as spy:
        rewriter.propose([sentence.split()], "angry", "happy")
    assert len(spy.call_args.args[2]) == len(sentence.split()) - deleted


def test_fluency_is_the_language_models_score_in_the_target_style(blind):
    language = LanguageModel.load(blind / "language-model")
    source = ["the", "soup", "was", "vile", "."]
    (candidates,) = Model(blind, fluency_weight=1).rewriter.propose([source], "angry", "happy")
    for one in candidates:
        (_, _, happy), *_ = language.read([one.words])
        assert one.fluency == pytest.approx(5 * happy.mean().item(), abs=1e-3)
    assert len(candidates) > 1


def test_a_folder_without_a_language_model_refuses_only_fluency(blind, tmp_path):
    folder = shutil.copytree(blind, tmp_path / "older")
    shutil.rmtree(folder / "language-model")
    assert BlindRewriter(folder, Decoding(**DECODING)).rewrite_words([["vile"]], None, "happy")
    with pytest.raises(TstError, match="fluency_weight needs a language model"):
        BlindRewriter(folder, Decoding(**DECODING, fluency_weight=1))


def test_nothing_is_cut_off(blind):
    huge_word = "x" * 500
    long = " ".join(["the soup was vile ."] * 15 + ["my tea is foul !"])
    empty, kept, rewritten = Model(blind).transfer(["", huge_word, long], "happy")
    assert (empty, kept) == ("", huge_word)
    assert len(rewritten.split()) == len(long.split())
    assert rewritten.split()[-5:-2] == ["my", "tea", "is"]


def test_over_long_examples_are_counted_or_refused(artefacts, gpt2, tmp_path):
    contents = read_deletions(artefacts["contents"] / "train.json")
    contents["calm"].append(Deletion(["soup"] * 30, [0]))
    for split in ("train", "dev"):
        write_deletions(tmp_path / "contents" / f"{split}.json", contents)
    inputs = artefacts | {"contents": tmp_path / "contents"}
    model = toy.train_method("b-gst", inputs, tmp_path, toy.fine_tuning(gpt2, steps=1), DECODING)
    details = read_model(model).details
    assert (details["examples"], details["examples_too_long"]) == (len(toy.LINES), 1)
    with pytest.raises(TstError, match="No angry training sentence fits in 8 tokens"):
        toy.train_method(
            "b-gst", artefacts, tmp_path, toy.fine_tuning(gpt2, max_tokens=8), DECODING
        )


@pytest.mark.parametrize(("rate", "first_step"), [(3e-3, 4), (1e-3, 0)])
def test_training_resumes_unless_a_setting_changed(artefacts, gpt2, tmp_path, rate, first_step):
    settings = toy.fine_tuning(gpt2, steps=8, validate_every=4, dropout=0.1) | NOISE
    steps, stop_at, losses = [], 6, ReconstructionTask.losses

    def watched(task, step):
        if step == stop_at:
            raise KeyboardInterrupt
        steps.append(step)
        return losses(task, step)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ReconstructionTask, "losses", watched)
        with pytest.raises(KeyboardInterrupt):
            toy.train_method("g-gst", artefacts, tmp_path / "a", settings, GUIDED)
        steps, stop_at, settings = [], None, settings | {"learning_rate": rate}
        resumed = toy.train_method("g-gst", artefacts, tmp_path / "a", settings, GUIDED)
    assert steps == list(range(first_step, 8))
    unbroken = toy.train_method("g-gst", artefacts, tmp_path / "b", settings, GUIDED)
    assert digest_files_in(resumed) == digest_files_in(unbroken)


def test_loss_is_the_stock_models_on_the_target_alone(language_model):
    generator = PieceGenerator.from_pretrained(language_model, ["a"]).eval()
    end, stock = generator.vocabulary.end, generator.language_model
    examples = [Example([5, 6, 7], [8, 9, end]), Example([5], [9, 10, 11, 8, end])]
    settings = FineTuning(**toy.fine_tuning(language_model, batch_size=2))
    task = ReconstructionTask(generator, [examples], [examples], settings, 0)
    # With the end marker scored as piece 12, the stock model's logits are the oracle.
    generator.end_output.data[0] = stock.get_output_embeddings().weight[12]
    total = 0
    for prompt, target in examples:
        logits = stock(torch.tensor([prompt + target[:-1]])).logits[0, len(prompt) - 1 :, 8:13]
        labels = torch.tensor([*target[:-1], 12]) - 8
        total += torch.nn.functional.cross_entropy(logits, labels, reduction="sum").item()
    assert task.validate()["dev_loss"] == pytest.approx(total / 8, rel=1e-5)


def test_words_come_back_from_pieces(language_model):
    vocabulary = PieceGenerator.from_pretrained(language_model, ["a"]).vocabulary
    words = ["the", "tea", "is", "n't", "_num_", "zoë", "😡", "soup", "'", "...", "a-a", "."]
    assert (
        decode(vocabulary, vocabulary.encode(words), find_respellings(vocabulary, words)) == words
    )


def test_a_tenth_of_attributes_are_another_sentences():
    corpus = {s: [Deletion([f"{s} {i}"], [0]) for i in range(10_000)] for s in ("a", "b", "c")}
    given = noisy_attributes(corpus, 0.05, 0.05, seed=0)["a"]
    kinds = Counter("own" if word == f"a {i}" else word[0] for i, (word,) in enumerate(given))
    assert kinds["own"] == pytest.approx(9000, abs=100)
    assert kinds["a"] == pytest.approx(500, abs=70)
    assert (kinds["b"], kinds["c"]) == pytest.approx((250, 250), abs=50)


def test_seven_tenths_of_many_attributes_are_kept_in_any_order():
    words = list("abcde")
    corpus = {"many": [Deletion(words, [0, 1, 2])] * 200, "few": [Deletion(words, [3, 4])] * 200}
    given = noisy_attributes(corpus, 0, 0, seed=0, kept=0.7)
    assert {"".join(one) for one in given["many"]} == {"ab", "ac", "ba", "bc", "ca", "cb"}
    assert {"".join(one) for one in given["few"]} == {"de"}


@pytest.mark.parametrize(("cost", "best"), [(0, "short"), (0.4, "short"), (0.6, "whole")])
def test_a_hole_costs_a_beam_its_place(cost, best):
    beams = [Candidate("short", -1, -0.1, holes=2), Candidate("whole", -2, -0.1, holes=0)]
    assert choose(beams, 10, cost).words == best


@pytest.mark.parametrize(("weight", "best"), [(0, "likely"), (0.2, "likely"), (0.3, "fluent")])
def test_fluency_wins_a_beam_its_place(weight, best):
    beams = [Candidate("likely", -1, -0.1, fluency=-14), Candidate("fluent", -2, -0.1, fluency=-10)]
    assert choose(beams, 10, fluency_weight=weight).words == best


@pytest.mark.parametrize(("weight", "best"), [(0, "likely"), (10, "both"), (None, "styled")])
def test_reranking(weight, best):
    beams = [
        Candidate("likely", -1, -3),
        Candidate("both", -2, -0.1),
        Candidate("styled", -9, -0.01),
    ]
    assert choose(beams, weight).words == best
