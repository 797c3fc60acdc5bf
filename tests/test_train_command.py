"""`tst train`, `tst.train` and model folders, with tiny real models."""

import json
import random
import re
import shutil

import pytest

import tst as library
from tests import own_text, toy
from tests.command import tst
from tst.storage.digests import digest_files_in
from tst.storage.files import read_json, read_lines, write_lines


@pytest.fixture(autouse=True)
def outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_training_ends_with_scores_rewrites_and_a_described_folder(own_model):
    folder, (status, output, error) = own_model
    assert status == 0
    assert "Text is column 'Review', and style 'Mood'" in error
    assert "held-out sentences" in output and "\ncalm: " in output
    manifest = read_json(folder / "model.json")
    assert (manifest["kind"], manifest["styles"]) == ("style-transformer", list(toy.ADJECTIVES))
    assert manifest["scores"]["accuracy"] >= 80
    assert manifest["data_fingerprint"] and manifest["settings"]["train"]["seed"] == 0


@pytest.mark.parametrize("method", ["copy", "template", "ale", "b-gst", "g-gst", "editor"])
def test_every_method_trains_and_spares_names_and_numbers(own_files, method):
    model = library.train(
        own_files / own_text.data_for(method),
        "model",
        method=method,
        params=own_files / "params.yaml",
    )
    # A weak model's edits reach the user only below 0.5, where they need not reach the style.
    rewrites = [
        model.transfer(own_text.HARD, "happy", source="angry", strength=x) for x in (0.49, 1)
    ]
    assert [part for part in own_text.SURVIVORS for one in rewrites if part not in one] == []
    assert (set(rewrites) == {own_text.HARD}) == (method == "copy")


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (["a b,x"] * 50, "", "50 texts, all 'x'"),
        ([f"a {n},{n % 2}" for n in range(41)], "", "at least 25 .*: 0 has 21, 1 has 20"),
        ([], "--method gst", "unknown method 'gst'"),
        ([], "--profile fast", "unknown profile 'fast'; choose from: cpu"),
        ([], "--seed -1", "seed must be between"),
        ([], "--set editor.train.stepz=5", "editor.train: unknown key 'stepz'; .*steps"),
        ([], "--set editr.train.steps=5", "Cannot set editr.train.steps: unknown key 'editr'"),
        ([], "--set editor.train.steps=many", "editor.train.steps: .*valid integer"),
        ([], "--set editor.train.steps", "write KEY=VALUE"),
        ([], "--set 'seed=[1'", "not valid YAML"),
        ([], "--set profiles=3", "profiles"),
        ([], "--out data.csv", "Will not overwrite data.csv"),
        ([], "--out .", "Will not overwrite ."),
        ([], "--out data.csv/model", "Cannot write data.csv/model"),
    ],
)
def test_a_mistake_is_refused_before_training(tmp_path, rows, options, message):
    write_lines(tmp_path / "data.csv", ["text,style", *rows])
    outcome = tst(f"train data.csv --out model {options}")
    assert outcome.status == 1
    assert re.search(message, outcome.error.splitlines()[-1])
    assert [path.name for path in tmp_path.iterdir()] == ["data.csv"]


def test_styles_that_differ_only_in_case_and_spacing_cannot_be_told_apart(own_files, tmp_path):
    lines = [f"{line[:-2]} at a top-notch bar {n}." for n in range(3) for line in toy.LINES]
    random.Random(0).shuffle(lines)
    write_lines(tmp_path / "data/a.txt", [line.upper() for line in lines[::2]])
    write_lines(
        tmp_path / "data/b.txt", [x.replace("-", " - ").replace(".", " .") for x in lines[1::2]]
    )
    with pytest.warns(UserWarning, match="can hardly be told apart"):
        library.train("data", "model", method="copy", params=own_files / "params.yaml")


def test_a_failed_training_leaves_the_earlier_model_whole(own_model, own_files, tmp_path):
    before = digest_files_in(shutil.copytree(own_model[0], tmp_path / "model"))
    text = (own_files / "params.yaml").read_text().replace("gpt2", "absent/../x")
    (tmp_path / "params.yaml").write_text(text)
    outcome = tst(f"train {own_files}/data.csv --out model --method b-gst --params params.yaml")
    assert "Cannot load" in outcome.error
    assert digest_files_in(tmp_path / "model") == before


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda x: (x / "lexicon/plain-words.json").write_text("["), "missing or damaged"),
        (lambda x: (x / "model.json").write_text("{}"), "not a model folder"),
        (
            lambda x: (x / "model.json").write_text(
                json.dumps(read_json(x / "model.json") | {"format_version": 99})
            ),
            "Upgrade tst",
        ),
        (
            lambda x: (x / "model.json").write_text(
                json.dumps(read_json(x / "model.json") | {"styles": ["a", "b", "happy"]})
            ),
            "was edited",
        ),
    ],
)
def test_a_damaged_foreign_or_newer_folder_is_refused(own_model, tmp_path, damage, message):
    damage(shutil.copytree(own_model[0], tmp_path / "model"))
    assert message in tst("transfer model --to happy").error


def test_steps_that_are_set_reach_the_training_loop(own_files, tmp_path):
    # Far more than four passes over this corpus, which is what a default would be cut to.
    options = f"--method b-gst --params {own_files}/params.yaml --set b-gst.train.batch_size=100"
    outcome = tst(f"train {own_files}/data.csv --out model {options} --set b-gst.train.steps=70")
    assert "b-gst: 70 steps, from profiles.cpu.b-gst.train.steps" in outcome.error
    assert read_lines(tmp_path / "model/trained/curve.csv")[-1].startswith("70,")
