import csv
import math
import shutil

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModel, AutoModelForCausalLM, AutoTokenizer

from tst.errors import TstError
from tst.evaluation.bleu import bleu_from, bleu_statistics
from tst.evaluation.forms import natural_form, split_form
from tst.evaluation.gleu import gleu_from, gleu_statistics
from tst.evaluation.metrics import METRICS
from tst.evaluation.neural_judges import SimilarityJudge
from tst.evaluation.perplexity import FluencyJudge
from tst.evaluation.vader import vader_form, vader_successes
from tst.storage.files import read_lines


def bleu(outputs, references):
    return bleu_from(bleu_statistics(outputs, references).sum(0))


def gleu(sources, outputs, references):
    return gleu_from(gleu_statistics(sources, outputs, references).sum(0))


@pytest.mark.parametrize(
    ("texts", "natural"),
    [
        (["I can't go!", "i ca n't go !", "i ca n ' t go!", "I CAN’T GO !"], "i can't go!"),
        (
            ["it 's $ 4.50 ( top-notch ) ...", "It's $4.50 (top - notch)..."],
            "it's $4.50 (top-notch)...",
        ),
        (["a `` fresh '' _num_ stars", 'a "fresh" _ num _ stars'], 'a "fresh" _num_ stars'),
    ],
)
def test_natural_form(texts, natural):
    assert {natural_form(text) for text in texts} == {natural}


def test_split_form():
    assert split_form("Zoë's  _num_\nB2b!! Да") == "zo ë ' s _ num _ b2b ! ! да"


@given(st.text(alphabet="aN t1'.-_`\"$\n"))
def test_spacing_and_case_change_neither_form(text):
    assert natural_form(split_form(text).upper()) == natural_form(text)


@given(st.text(alphabet="Do3:;()-'</ "))
def test_spacing_and_case_change_no_emoticon(text):
    assert vader_form(split_form(text).upper()) == vader_form(text)


def test_gleu_of_a_worked_example():
    source = "the food was cold and the staff was rude ."
    output = source.replace("cold", "hot")
    expected = 100 * (8 / 10 * 5 / 9 * 4 / 8 * 3 / 7) ** 0.25
    assert gleu([source], [output], [output.replace("rude", "kind")]) == pytest.approx(expected)
    assert gleu([source], [""], [output]) == 0


def test_bleu_of_a_worked_example():
    expected = 100 * math.exp(1 - 6 / 5) * (4 / 5 * 3 / 4 * 2 / 3 * 1 / 2) ** 0.25
    assert bleu(["A b c d x"], [["a b c d e f"]]) == pytest.approx(expected)


def test_neutral_text_fails_vader_both_ways():
    texts = ["great", "great", "awful", "a table", "a table"]
    targets = ["positive", "negative", "negative", "positive", "negative"]
    assert vader_successes(texts, targets) == [True, False, True, False, False]


@pytest.mark.parametrize(
    ("texts", "form"),
    [
        (["It came today :)", "it came today:)", "it came today : )"], "it came today :)"),
        (["Late :-( again", "late : - ( again"], "late :-( again"),
        (["Wow :D", "wow : d"], "wow :d"),
        (["I <3 it", "i < 3 it"], "i <3 it"),
        (["First :( then :)"], "first :( then :)"),
        (["Gone :'( (sold out)"], "gone :'( (sold out)"),
    ],
)
def test_vader_sees_emoticons_whole(texts, form):
    assert {vader_form(text) for text in texts} == {form}


@pytest.mark.parametrize(
    "text",
    [
        "Note: (see page 8): the total: $5 (up 3%)",
        "See https://x.org at 10:30, or: do pay <30 or <3.5",
        "Menu: d'oeuvres; pasta: s-shaped",
    ],
)
def test_vader_finds_no_emoticon_in_prose(text):
    assert vader_form(text) == natural_form(text)


def test_perplexity_is_total_loss_over_total_tokens(gpt2):
    tokenizer = AutoTokenizer.from_pretrained(gpt2)
    stock = AutoModelForCausalLM.from_pretrained(gpt2)
    loss = tokens = 0
    for text in ("the soup was great.", "zoë!"):
        ids = torch.tensor([[tokenizer.bos_token_id, *tokenizer.encode(text)]])
        loss += stock(ids, labels=ids).loss.item() * (ids.shape[1] - 1)
        tokens += ids.shape[1] - 1
    judge = FluencyJudge(gpt2)
    totals = judge.statistics(["The soup was great .", "", "Zoë !"]).sum(0)
    assert METRICS["perplexity"].aggregate(totals) == pytest.approx(math.exp(loss / tokens), 1e-4)
    assert judge.statistics(["soup " * 400])[0, 1] == len(tokenizer.encode("soup" + " soup" * 399))


def test_similarity_is_the_cosine_of_mean_pooled_states(bert):
    tokenizer, stock = AutoTokenizer.from_pretrained(bert), AutoModel.from_pretrained(bert)
    a, b = (
        stock(**tokenizer(text, return_tensors="pt")).last_hidden_state.mean(1)
        for text in ("the soup was great.", "zzz!")
    )
    found = SimilarityJudge(bert).cosines(
        ["the soup was great ."] * 3, ["ZZZ !", " ", "The soup was great."]
    )
    assert found == pytest.approx([torch.cosine_similarity(a, b).item(), 0, 1], abs=1e-5)


def test_a_verdict_is_kept_until_its_judge_changes(gpt2, tmp_path):
    folder = shutil.copytree(gpt2, tmp_path / "judge")
    first, again = FluencyJudge(folder), FluencyJudge(folder)
    before = first.statistics(["a new text"])
    assert again.signature == first.signature
    (folder / "model.safetensors").unlink()
    assert (again.statistics(["a new text"]) == before).all()
    with pytest.raises(TstError, match="Cannot load the model"):
        FluencyJudge(folder).statistics(["a new text"])


@pytest.mark.parametrize("dataset", ["yelp", "amazon", "captions"])
def test_metrics_agree_with_the_published_values(published, dataset):
    table = csv.DictReader(read_lines(published / "expected.csv"))
    rows = [row for row in table if row["dataset"] == dataset]
    assert len(rows) > 20
    both = sorted({row["direction"] for row in rows} - {"both"})
    for row in rows:
        directions = both if row["direction"] == "both" else [row["direction"]]

        def read(system, directions=directions):
            files = [published / dataset / f"{system}.{name}.txt" for name in directions]
            return [line for path in files for line in read_lines(path)]

        outputs, sources, first = read(row["system"]), read("copy"), read("human-0")
        found = {
            "self_bleu_split": bleu(outputs, [sources]),
            "ref_bleu_split": bleu(outputs, [first]),
            "gleu_split": gleu(sources, outputs, first),
        }
        if dataset == "yelp":
            found["ref4_bleu_split"] = bleu(outputs, [read(f"human-{k}") for k in range(4)])
        if dataset != "captions":
            targets = [name.split("-")[-1] for name in directions for _ in range(500)]
            found["vader_acc"] = 100 * sum(vader_successes(outputs, targets)) / len(outputs)
        expected = {column: float(row[column]) for column in found}
        assert found == pytest.approx(expected, abs=0.01), (row["system"], row["direction"])
