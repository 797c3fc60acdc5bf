import csv
import json

import pytest

from tests.command import tst
from tst.storage.files import read_json, write_lines
from tst.survey.tally import agreement

MAKE = "survey make ours.txt theirs.txt --source source.txt --to formal --items 10"


@pytest.fixture
def sheet(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_lines(tmp_path / "source.txt", [f"=sum({n})" for n in range(30)])
    write_lines(tmp_path / "ours.txt", [f"Good, it isn't {n}." for n in range(30)])
    write_lines(tmp_path / "theirs.txt", [f"bad , it is n ' t {n} ." for n in range(30)])
    assert tst(MAKE).status == 0
    with (tmp_path / "survey.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def fill(path, rows, answer, encoding="utf-8", delimiter=","):
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(row | answer(row) for row in rows)


def side(row, word):
    return "A" if row["A"].startswith(word) else "B"


def test_the_sheet_is_blind_balanced_shuffled_and_inert(sheet, tmp_path):
    assert [side(row, "good") for row in sheet].count("A") == 5
    lines = [
        entry["sentence"] - 1 for entry in read_json(tmp_path / "survey-key.json")["items"].values()
    ]
    assert lines != sorted(lines)
    for row, n in zip(sheet, lines, strict=True):
        assert {row["A"], row["B"]} == {f"good, it isn't {n}.", f"bad, it isn't {n}."}
        assert row["source"] == f"'= sum ({n})"
    assert "ours" not in (tmp_path / "survey.csv").read_text()
    assert "survey.csv exists" in tst(MAKE).error


def test_answers_go_to_the_right_system_however_the_sheets_were_saved(sheet, tmp_path):
    fill(tmp_path / "1.csv", sheet, lambda row: {"content": side(row, "good"), "style": "neither"})
    second = [
        row | {"content": side(row, "good" if n < 6 else "bad")} for n, row in enumerate(sheet)
    ]
    fill(
        tmp_path / "2.csv",
        second[::-1],
        lambda row: {"content": f" {row['content'].lower()}"},
        "utf-16",
        ";",
    )
    table = json.loads(tst("survey tally 1.csv 2.csv --json").output)
    assert list(table) == ["content", "style"]
    assert table["content"]["preferred"] == {"ours": 80, "theirs": 20, "neither": 0}
    assert (table["content"]["agreement"], table["style"]["unanswered"]) == (60, 10)
    assert "| neither (%) | 0.0 | 100.0 |" in tst("survey tally 1.csv 2.csv").output


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ({}, "holds no answer"),
        ({"fluency": "both"}, "Row 2 of 1.csv: fluency is 'both', not A, B or neither"),
        ({"item": "q0"}, "item 'q0' is not in this key"),
    ],
)
def test_a_bad_sheet_is_refused(sheet, tmp_path, answer, message):
    fill(tmp_path / "1.csv", sheet, lambda _: answer)
    assert message in tst("survey tally 1.csv").error


def test_another_surveys_key_does_not_fit(sheet, tmp_path):
    tst(f"{MAKE} --seed 1 --out other.csv --key other.json")
    fill(tmp_path / "1.csv", sheet, lambda _: {"overall": "A"})
    assert "not in this key" in tst("survey tally 1.csv --key other.json").error


def test_alpha_agrees_with_nltk():
    from nltk.metrics.agreement import AnnotationTask

    items = ["aab", "bb", "abc", "cccc", "a", "aa", "bcb"]
    triples = [(rater, n, x) for n, item in enumerate(items) for rater, x in enumerate(item)]
    assert agreement(items)["alpha"] == pytest.approx(AnnotationTask(triples).alpha(), abs=1e-3)
    assert agreement(["aa", "aa"]) == {"agreement": 100}


def test_a_saved_tally_of_preferences_says_who_read(sheet, tmp_path):
    fill(tmp_path / "1.csv", sheet, lambda _: {"overall": "A"})
    assert "model-labelled" in tst("survey tally 1.csv --readers model --out saved.json").output
    assert read_json(tmp_path / "saved.json")["overall"]["readers"] == "model"
