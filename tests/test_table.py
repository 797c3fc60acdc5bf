"""`make table`."""

import pytest

from scripts.table import table
from tests.project import Project
from tst.errors import TstError
from tst.report.tables import headline_table
from tst.storage.digests import ROOT
from tst.storage.files import read_json, write_json
from tst.survey.good_column import write_readings
from tst.survey.readings import Reading


@pytest.mark.parametrize("path", sorted(ROOT.glob("metrics/*/summary.json")), ids=str)
def test_every_committed_table_fits_in_100_characters(path):
    scores = read_json(path)
    scores["x" * 200] = dict.fromkeys([*scores["copy"], "good"], 1e30)
    for earlier in (None, {name: dict.fromkeys(row, 1e6) for name, row in scores.items()}):
        lines = headline_table(scores, "y" * 200, earlier).splitlines()
        assert len(lines) == 1 + len(scores)
        assert max(map(len, lines)) <= 100


def test_it_shows_the_change_from_a_commit(tmp_path, monkeypatch):
    def score(rows, signature):
        write_json(tmp_path / "metrics/toy/summary.json", rows)
        write_json(tmp_path / "metrics/toy/signature.json", {"joint": signature})

    monkeypatch.chdir(tmp_path)
    score({"a": {"accuracy": 80, "joint": 5.5}, "old": {"accuracy": 1}}, "first")
    Project(tmp_path).run("git init -q && git add . && git commit -qm baseline")
    score({"a": {"accuracy": 77.54, "gleu": 1, "joint": 5.5}, "b": {"joint": 9}}, "second")
    assert table("toy", "HEAD").splitlines() == [
        "toy  accuracy   joint",
        "a        77.5     5.5",
        "b                 9.0",
        "",
        "change from HEAD  accuracy   joint",
        "a                     -2.5       0",
        "b",
        "",
        "b is new.",
        "old is gone.",
        "The signature of joint has changed, so those scores do not compare.",
    ]
    with pytest.raises(TstError, match=r"git has no metrics/toy/summary\.json at nowhere"):
        table("toy", "nowhere")
    with pytest.raises(TstError, match=r"yelp has no scores yet\. Those that have: toy"):
        table("yelp", "")


def test_it_shows_good_until_a_row_is_scored_anew(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder, scores = tmp_path / "metrics/toy", {name: {"joint": 1.0} for name in "abcd"}
    readings = {name: Reading(55, (45, 65), 100, "model") for name in "ad"}
    write_readings(folder, readings | {"b": Reading(0, (0, 17), 20, "people")}, scores)
    write_json(folder / "summary.json", scores | {"d": {"joint": 2.0}})
    assert table("toy", "").splitlines() == [
        "toy   joint    good",
        "a       1.0    55.0",
        "b       1.0     0.0",
        "c       1.0",
        "d       2.0",
        "good is the share of rewrites found good in a blind reading: model-labelled, 100 "
        "sentences for a;",
        "labelled by people, 20 sentences for b.",
    ]
