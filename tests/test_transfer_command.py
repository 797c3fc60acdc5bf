"""`tst transfer` and `tst.load`, with a tiny real model."""

import csv
import datetime
import json
import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path
from statistics import fmean

import openpyxl
import pytest
import torch
import transformers

import tst as library
from tests import own_text, toy
from tests.command import tst
from tst.storage.digests import ROOT
from tst.storage.files import write_lines

HAPPY = {f"The soup was {word}." for word in toy.ADJECTIVES["happy"]}


@pytest.fixture(scope="module")
def model(own_model):
    return library.load(own_model[0])


@pytest.fixture
def transfer(own_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda options: tst(f"transfer {own_model[0]} --to Happy {options}")


def test_each_text_gets_its_status(model):
    texts = ["The soup was vile.", "My tea is lovely!", "", " \t", "😡 12"]
    first, *rest = model.rewrite(texts, "happy")
    assert (first.text in HAPPY, first.probability > 0.5, first.status) == (True, True, "rewritten")
    assert [one.text for one in rest] == texts[1:]
    assert [one.status for one in rest] == ["already in that style", *["not rewritten"] * 3]


def test_a_long_paragraph_and_a_long_sentence_keep_their_ends(model):
    paragraph = model.transfer("The soup was vile.  " * 30 + "Zoë", "happy")
    assert {*paragraph.split("  ")} <= {*HAPPY, "Zoë"} and paragraph.count("soup") == 30
    assert model.transfer("the soup was vile , " * 40 + "said Zoë", "happy").endswith("Zoë")
    assert all(part in model.transfer(own_text.HARD, "calm") for part in own_text.SURVIVORS)


def test_strength_runs_from_no_change_to_the_most_accurate(model):
    lines = toy.CORPUS["angry"][::4]
    runs = [model.rewrite(lines, "happy", strength=x) for x in (0, 0.1, 0.5, 1)]
    assert [one.text for one in runs[0]] == lines
    means = [fmean(one.probability for one in run) for run in runs]
    assert means == sorted(means) and means[-1] > 0.8


def test_lines_keep_their_places_and_ends(transfer, tmp_path):
    (tmp_path / "in.txt").write_bytes("The soup was vile.\r\n\r\n😡".encode("utf-16"))
    assert transfer("in.txt --out out.txt").status == 0
    first, *rest = (tmp_path / "out.txt").read_bytes().decode().split("\r\n")
    assert (first in HAPPY, rest) == (True, ["", "😡"])


def test_a_table_keeps_its_cells_and_gains_inert_ones(transfer, tmp_path):
    rows = [
        ["Title"],
        ["id", "text", "status"],
        ["007", "The soup was vile.", "a\nb"],
        ["", "", ""],
    ]
    rows.append(["=1", "=2+2", "NA"])
    with (tmp_path / "in.csv").open("w", encoding="cp1252", newline="") as file:
        csv.writer(file, delimiter=";").writerows(rows)
    assert transfer("in.csv --out out.csv").status == 0
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        written = list(csv.reader(file, delimiter=";"))
    assert [row[:3] for row in written] == rows
    assert written[1][3:] == ["rewrite_new", "probability_new", "status_new"]
    assert (written[2][3] in HAPPY, written[4][3:]) == (True, ["'=2+2", "", "not rewritten"])


def test_workbooks_and_json_keep_their_types(transfer, tmp_path):
    book, day = openpyxl.Workbook(), datetime.datetime(2026, 1, 2)
    for row in (["day", "text"], [day, "=1"]):
        book.active.append(row)
    book.active["B2"].data_type = "s"
    book.save(tmp_path / "in.xlsx")
    assert transfer("in.xlsx --out out.xlsx").status == 0
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]
    assert [(cell.value, cell.data_type) for cell in cells[:3]] == [(day, "d"), *[("=1", "s")] * 2]
    write_lines(tmp_path / "in.jsonl", ['{"n": [1.0], "text": null}'])
    added = {"rewrite": "", "probability": None, "status": "not rewritten"}
    assert json.loads(transfer("in.jsonl").output) == {"n": [1.0], "text": None} | added


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("in.txt --to sad", "unknown style 'sad'; choose from: angry, calm, happy"),
        ("in.txt --from sad", "choose from: angry, calm, happy, other"),
        ("in.txt --strength 2", "between 0 and 1, not 2"),
        ("in.txt --attributes fine", "Only g-gst takes attributes"),
        ("in.txt --out ./in.txt", "is the input"),
        ("absent.txt", "no file absent.txt"),
        ("in.txt --text-column x", "no column 'x'"),
        ("long.txt --out out.txt", "Line 201 of long.txt is longer than the limit of 100,000"),
    ],
)
def test_a_mistake_gets_one_line_and_loses_nothing(transfer, tmp_path, options, message):
    write_lines(tmp_path / "in.txt", ["text"])
    write_lines(tmp_path / "long.txt", ["text", *[""] * 199, "a" * 200_000])
    write_lines(tmp_path / "out.txt", ["earlier"])
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, output, error = transfer(options)
    assert (status, output, error.count("\n")) == (1, "", 1)
    assert message in error
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("ending", ["closed pipe", "interrupt"])
def test_a_new_process_streams_offline_and_ends_quietly(own_model, ending):
    environment = os.environ | {"HF_HUB_OFFLINE": "1", "PYTHONPATH": str(ROOT), "LC_ALL": "C"}
    command = [sys.executable, "-m", "tst", "transfer", own_model[0], "--to", "happy"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    # A shell's background job ignores interrupts, and its children inherit that.
    heed_interrupts = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, env=environment, preexec_fn=heed_interrupts, **pipes) as process:
        process.stdin.write("The soup was vile. 😡\n".encode())
        process.stdin.flush()
        # Answered while the input is still open.
        assert process.stdout.readline().decode().removesuffix(" 😡\n") in HAPPY
        if ending == "interrupt":
            process.send_signal(signal.SIGINT)
        else:
            process.stdout.close()
            process.stdin.write(b"\n")
            process.stdin.close()
        assert process.wait() != 0
        assert b"Traceback" not in (error := process.stderr.read()) and b"Error" not in error


def test_loading_a_model_leaves_the_callers_generator_and_logging_alone(own_model):
    before = torch.get_rng_state(), transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_warning()
    library.load(own_model[0])
    assert transformers.logging.get_verbosity() == transformers.logging.WARNING
    assert torch.equal(torch.get_rng_state(), before[0])
    transformers.logging.set_verbosity(before[1])


@pytest.mark.parametrize(
    "command",
    [
        "transfer model long.csv --to happy",
        "prompt long.csv --to formal",
        "train long.csv --out model",
        "evaluate --source long.csv --output long.csv --to positive",
    ],
)
def test_input_past_a_limit_is_refused_before_a_heavy_library_loads(tmp_path, command):
    write_lines(tmp_path / "long.csv", ["text,label", "a" * 200_000 + ",x"])
    program = [sys.executable, "-X", "importtime", "-m", "tst", *command.split()]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    error = subprocess.run(program, cwd=tmp_path, env=environment, capture_output=True).stderr
    assert b"limit of 100,000" in error
    assert not any(b" %s\n" % name in error for name in (b"torch", b"sklearn"))


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_behind_standard_output_gets_one_line(own_model):
    command = [sys.executable, "-m", "tst", "transfer", own_model[0], "--to", "happy"]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(command, input=b"\n", stdout=full, stderr=subprocess.PIPE, cwd=ROOT)
    assert done.stderr.endswith(b"error: Cannot go on: No space left on device.\n")
