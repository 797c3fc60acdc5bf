"""Scores per sentence: their values, and their file."""

import csv
import math
from pathlib import Path
from statistics import fmean

import numpy as np
import pytest
import sacrebleu

import tst as library
from tests.command import tst
from tst.corpus.benchmark import Direction
from tst.corpus.demo.generator import generate_demo
from tst.errors import TstError
from tst.evaluation.gleu import gleu_statistics
from tst.evaluation.metrics import Scorer, sentence_values
from tst.evaluation.rewrites import Rewrites
from tst.evaluation.sentence_file import read_sentences, write_sentences
from tst.storage.files import read_lines, write_lines

SOURCES = ["the tea was vile today", "=1+1 is awful", 'a "bad", bad bus']
OUTPUTS = ["the tea was great today", "=1+1 is awful", ""]
COMMAND = "evaluate --source in.txt --output ours.txt --to positive"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_lines(tmp_path / "in.txt", SOURCES)
    write_lines(tmp_path / "ours.txt", OUTPUTS)


def read(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_row_for_each_system_and_sentence():
    tst(f"{COMMAND} --reference ours.txt --metrics vader,gleu,unchanged --sentences new/s.csv")
    rows = read("new/s.csv")
    assert list(rows[0]) == ["system", "source", "target", "output", "vader", "gleu", "unchanged"]
    assert [row["system"] for row in rows] == ["copy"] * 3 + ["ours"] * 3 + ["human"] * 3
    assert [[row[key] for key in row if key not in ("system", "gleu")] for row in rows[3:6]] == [
        [SOURCES[0], "positive", OUTPUTS[0], "100.0", "0.0"],
        ["'=1+1 is awful", "positive", "'=1+1 is awful", "0.0", "100.0"],
        [SOURCES[2], "positive", "", "0.0", "0.0"],
    ]
    # The only reference has no other to be scored against.
    assert (rows[3]["gleu"], rows[6]["gleu"]) == ("100.0", "")


def test_both_directions_are_in_order_and_average_to_the_score(tmp_path):
    demo = generate_demo()
    write_lines(tmp_path / "x.negative-to-positive.txt", demo["reference1.negative"])
    write_lines(tmp_path / "x.positive-to-negative.txt", demo["test.positive"])
    scores = library.evaluate("x", dataset="demo", metrics="vader,unchanged", sentences="s.csv")
    rows = [row for row in read("s.csv") if row["system"] == "x"]
    assert [row["source"] for row in rows] == demo["test.negative"] + demo["test.positive"]
    assert [row["target"] for row in rows] == ["positive"] * 100 + ["negative"] * 100
    assert [float(row["unchanged"]) for row in rows] == [0] * 100 + [100] * 100
    assert fmean(float(row["vader"]) for row in rows) == pytest.approx(scores["x"]["vader"])


def test_a_sentence_has_sacrebleus_smoothed_bleu():
    scores = library.evaluate(source=SOURCES, output=OUTPUTS, to="x", metrics="self_bleu")
    first = sacrebleu.sentence_bleu(OUTPUTS[0], SOURCES[:1]).score
    assert scores.sentences["output"]["self_bleu"] == pytest.approx([first, 100, 0], abs=1e-4)
    assert first == pytest.approx(100 * (4 / 5 * 2 / 4 * 1 / 3 * 1 / 4) ** 0.25)


def test_smoothed_gleu_gives_nothing_for_nothing():
    statistics = gleu_statistics(["s"] * 3, ["a b c x e", "x", ""], ["a b c d e"] * 3)
    expected = 100 * (4 / 5 * 2 / 4 * 1 / 3 * 1 / 2) ** 0.25
    assert sentence_values("gleu", statistics) == pytest.approx([expected, 0, 0])


def test_an_empty_output_has_no_perplexity():
    values = sentence_values("perplexity", np.array([[3 * math.log(20), 3], [0, 0]]))
    assert values == pytest.approx([20, math.nan], nan_ok=True)


def test_the_file_gives_back_its_scores(tmp_path):
    texts = ["a\nb", "c\r,d"]
    rows = {name: [Rewrites(Direction("a", "b", texts, []), texts)] for name in ("=x", "y")}
    scores = {"=x": {"similarity": [-2.5, None]}, "y": {"similarity": [0.0, 1e-05]}}
    write_sentences(tmp_path / "s.csv", rows, scores)
    assert read_sentences(tmp_path / "s.csv", rows) == scores
    with pytest.raises(TstError, match="no scores for z"):
        read_sentences(tmp_path / "s.csv", ["y", "z"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--sentences in.txt", "should end in .csv"),
        ("--reference kept.csv --sentences folder.csv/../kept.csv", "overwrite the input kept.csv"),
        ("--data kept.csv --sentences link.csv", "overwrite the input kept.csv"),
        ("--data . --sentences kept.csv", "overwrite the input"),
        ("--data kept.csv --details link.json", "overwrite the input kept.csv"),
        ("--sentences folder.csv", "it is a folder"),
        ("--sentences in.txt/s.csv", "in.txt is not a writable folder"),
    ],
)
def test_a_bad_path_is_refused_before_any_work(tmp_path, monkeypatch, options, message):
    write_lines(tmp_path / "kept.csv", OUTPUTS)
    (tmp_path / "folder.csv").mkdir()
    for name in ("link.csv", "link.json"):
        (tmp_path / name).symlink_to("kept.csv")
    monkeypatch.delattr(Scorer, "read_ahead")
    status, _, error = tst(f"{COMMAND} {options}")
    assert status > 0
    assert message in error
    assert read_lines(tmp_path / "kept.csv") == OUTPUTS
