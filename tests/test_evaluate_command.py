import json
import os
import random
import subprocess
import sys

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
