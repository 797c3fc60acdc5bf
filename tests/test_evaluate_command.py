import json
import math
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

import tst as library
from tests import toy
from tests.command import tst
from tst.corpus.demo.generator import generate_demo
from tst.storage.digests import ROOT
from tst.storage.files import read_json, write_lines

DEMO = generate_demo()
FILES = {"negative": "ours.negative-to-positive.txt", "positive": "ours.positive-to-negative.txt"}
LIGHT = "--metrics self_bleu,ref_bleu,vader"


@pytest.fixture(autouse=True)
def outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TST_MIRROR", os.environ.get("TST_MIRROR", os.devnull))
    for style, name in FILES.items():
        write_lines(tmp_path / name, DEMO[f"reference1.{style}"])
    write_lines(tmp_path / "source.txt", DEMO["test.negative"])


def test_a_prefix_gets_a_row_with_intervals_and_a_page(tmp_path):
    options = "--json --against copy --details details.json --html page.html"
    scores = json.loads(tst(f"evaluate ours --dataset demo {LIGHT} {options}").output)
    assert list(scores) == ["copy", "ours", "reference"]
    assert (set(scores["ours"]), scores["ours"]["ref_bleu"]) == (
        {"self_bleu", "ref_bleu", "vader"},
        100,
    )
    details = read_json(tmp_path / "details.json")
    low, high = details["intervals"]["ours"]["self_bleu"]
    assert low < scores["ours"]["self_bleu"] < high
    assert details["significance"]["p_values"]["ours"]["self_bleu"] == 0.001
    assert "<title>demo" in (tmp_path / "page.html").read_text()
    assert (
        library.evaluate(list(FILES.values()), dataset="demo", metrics=list(scores["ours"]))
        == scores
    )


def test_light_metrics_and_help_load_no_torch():
    check = "import atexit, sys; atexit.register(lambda: print('torch' in sys.modules))\n"
    check += "import tst.__main__"
    for arguments in ("--help", f"evaluate ours --dataset demo {LIGHT},accuracy"):
        command = [sys.executable, "-c", check, *arguments.split()]
        output = subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(ROOT)})
        assert output.split()[-1] == b"False"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("ours --dataset yelb", "unknown dataset 'yelb'; choose from: amazon"),
        ("ours --dataset demo --metrics bleu", "unknown metric 'bleu'; choose from: accuracy"),
        ("our --dataset demo", "Expected our.negative-to-positive.txt and"),
        ("ours --dataset demo --against x", "unknown system 'x'; choose from: copy, ours"),
        ("published/x --dataset demo", "unknown published system"),
        ("ours", "Give either PREFIX... with --dataset, or --source"),
        ("ours --dataset demo --to positive", "Give either"),
        ("--source absent --output source.txt --to x", "Cannot read absent: No such file"),
        ("ours --dataset demo --html source.txt", "should end in .html"),
        ("ours --dataset demo --format pdf", "'pdf' is not one of"),
        ("--nonsense", "No such option"),
    ],
)
def test_a_mistake_gets_one_line(arguments, message):
    status, output, error = tst(f"evaluate {arguments}")
    assert (status > 0, output, error.count("\n")) == (True, "", 1)
    assert message in error


def test_a_missing_line_is_refused_with_both_counts(tmp_path):
    write_lines(tmp_path / FILES["positive"], DEMO["reference1.positive"][1:])
    assert (
        "negative.txt has 99 lines for 100 sentences" in tst("evaluate ours --dataset demo").error
    )


@pytest.mark.parametrize(
    ("damage", "lines"),
    [
        (lambda x: x[:40] + x[41:] + [""], "41-99"),
        (lambda x: x[:10] + x[10:30][::-1] + x[30:], "11-30"),
        (lambda x: random.Random(1).sample(x, len(x)), r"\d-(9\d|100)"),
        (lambda _: DEMO["reference1.positive"], r"\d-(9\d|100)"),
    ],
    ids=["shifted", "reversed", "shuffled", "the other direction's"],
)
def test_misaligned_lines_are_named(tmp_path, damage, lines):
    write_lines(tmp_path / FILES["negative"], damage(DEMO["reference1.negative"]))
    with pytest.warns(
        UserWarning, match=f"negative-to-positive.txt looks misaligned: lines {lines} "
    ):
        library.evaluate("ours", dataset="demo", metrics="self_bleu")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("outputs", [DEMO["reference0.negative"], [DEMO["test.negative"][3]] * 100])
def test_sound_or_constant_outputs_are_not_called_misaligned(outputs):
    scores = library.evaluate(source="source.txt", output=outputs, to="x", metrics="unchanged")
    assert scores["output"]["unchanged"] <= 1


def test_a_shifted_reference_is_named(tmp_path):
    lines = DEMO["reference0.negative"]
    write_lines(tmp_path / "people.txt", lines[1:] + lines[:1])
    given = {"source": "source.txt", "output": lines, "to": "x", "metrics": "ref_bleu"}
    with pytest.warns(UserWarning, match=r"people\.txt looks misaligned: lines 1-(9\d|100) "):
        library.evaluate(**given, references=[lines, "people.txt"])


def score_against(*references, outputs):
    sources = ["s t", "u v", "w x"][: len(outputs)]
    metrics = "ref_bleu,gleu,vader"
    return library.evaluate(
        source=sources, output=outputs, references=references, to="positive", metrics=metrics
    )


@pytest.mark.parametrize("order", [1, -1])
def test_a_blank_reference_spares_no_brevity_penalty(order):
    scores = score_against(*[["a b c d e f g h i great"], [" "]][::order], outputs=["a b c d"])
    penalised = round(100 * math.exp(1 - 10 / 4), 2)
    assert scores["output"] == {"vader": 0, "ref_bleu": penalised, "gleu": penalised}
    assert scores["human"] == {"vader": 100}


@pytest.mark.filterwarnings("error")
def test_a_sentence_without_a_reference_is_left_out_where_one_is_needed():
    one, two = "a b c great", "d e f great"
    scores = score_against([one, "", ""], [one, two, ""], outputs=[one, two, "g h i j"])
    assert scores["output"] == {"vader": 66.67, "ref_bleu": 100, "gleu": 100}
    assert scores["human"] == {"vader": 100, "ref_bleu": 100, "gleu": 100}
    assert scores.intervals["human"]["ref_bleu"] == [100, 100]
    assert scores.sentences["output"]["gleu"] == [100, 100, None]
    assert scores.sentences["human"]["vader"] == [100, 100, None]
    assert scores.sentences["human"]["gleu"] == [100, None, None]


def test_references_that_are_all_blank_are_none():
    with pytest.warns(UserWarning, match="ref_bleu needs references"):
        scores = score_against([""], outputs=["great"])
    assert scores == {"copy": {"vader": 0}, "output": {"vader": 100}}


@pytest.mark.parametrize(("face", "to"), [(":)", "positive"), (": - (", "negative")])
def test_an_emoticon_carries_sentiment(face, to):
    texts = [f"The bus left at noon {face}"]
    scores = library.evaluate(source=texts, output=texts, to=to, metrics="vader")
    assert scores["output"] == {"vader": 100}


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ("a.txt deep/b.txt", ["a", "b"]),
        ("one/a.txt published/a.txt", ["one/a", "published/a"]),
        ("a a.txt", ["a", "a.txt"]),
        ("copy.txt b.txt copy.txt", ["copy.txt", "b"]),
    ],
)
def test_each_output_file_gets_its_own_row(tmp_path, files, names):
    first, second, *_ = files.split()
    write_lines(tmp_path / first, ["x"] * 100)
    write_lines(tmp_path / second, DEMO["test.negative"])
    options = " ".join(f"--output {name}" for name in files.split())
    command = f"evaluate --source source.txt {options} --to x --metrics unchanged --json"
    scores = json.loads(tst(command).output)
    assert list(scores) == ["copy", *names]
    assert [row["unchanged"] for row in scores.values()] == [100, 0, 100]


def test_in_python_strings_are_texts_and_paths_and_lists_are_systems(tmp_path):
    def unchanged(output):
        scores = library.evaluate(source=["a", "b"], output=output, to="x", metrics="unchanged")
        return {name: row["unchanged"] for name, row in scores.items() if name != "copy"}

    write_lines(tmp_path / "a", ["a", "b"])
    assert unchanged(["a", "source.txt"]) == {"output": 50}
    assert unchanged([Path("a"), ["a", "c"], ["c", "d"]]) == {"a": 100, "output": 50, "output-2": 0}


def test_own_files_are_judged_by_own_data(tmp_path):
    sources, outputs = toy.CORPUS["angry"][:4], [*toy.CORPUS["happy"][:3], ""]
    write_lines(tmp_path / "source.txt", sources)
    (tmp_path / "out.txt").write_bytes("".join(f"{x}\r\n" for x in outputs).encode("utf-16"))
    rows = [f"{line},{style}" for style, lines in toy.CORPUS.items() for line in lines]
    write_lines(tmp_path / "data.csv", ["text,style", *rows])
    command = "evaluate --source source.txt --output out.txt --json --metrics accuracy,gleu --to"
    with pytest.warns(UserWarning, match="Left out: gleu needs references"):
        scores = json.loads(tst(f"{command} Happy --data data.csv").output)
    assert scores == {"copy": {"accuracy": 0}, "out": {"accuracy": 75}}
    assert "choose from: angry, calm, happy" in tst(f"{command} sad --data data.csv").error


def test_published_rows_come_from_the_cache_once_fetched(mirror, monkeypatch):
    first = library.evaluate("published/bart-ibt", dataset="yelp", metrics="ref_bleu")
    assert first["published/bart-ibt"]["ref_bleu"] == pytest.approx(61.3, abs=0.05)
    monkeypatch.setenv("TST_MIRROR", os.devnull)
    assert library.evaluate("published/bart-ibt", dataset="yelp", metrics="ref_bleu") == first
