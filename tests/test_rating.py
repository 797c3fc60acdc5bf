"""`tst survey make --rate`, its tally, and the saved file."""

import csv
import json
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import openpyxl
import pytest
from scipy.stats import binomtest

from scripts.table import table
from stages import report
from tests.command import tst
from tst.corpus.benchmark import Direction
from tst.errors import TstError
from tst.evaluation.results import Results, write_results
from tst.evaluation.rewrites import Rewrites
from tst.storage.files import read_json, write_json, write_lines, write_text
from tst.survey.blind_text import blind_form
from tst.survey.keys import read_key
from tst.survey.rating_sheet import make_rating
from tst.survey.rating_tally import tally_ratings
from tst.survey.readings import find_readings, read_tally
from tst.survey.shares import estimate

MAKE = "survey make --rate ours.txt twin.txt theirs.txt --source source.txt --to formal"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_lines(Path("source.txt"), [f"=plain {n}" for n in range(20)])
    write_lines(Path("ours.txt"), [f"Fine, it isn't {n}." for n in range(20)])
    write_lines(Path("twin.txt"), [f"fine , it is n't {n} ." for n in range(20)])
    write_lines(Path("theirs.txt"), [" ", *(f"poor {n}" for n in range(1, 20))])


@pytest.fixture
def sheet():
    assert tst(MAKE).status == 0
    return read("survey.csv")


def read(path):
    with Path(path).open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def fill(path, rows, label, encoding="utf-8", delimiter=","):
    with Path(path).open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(row | {"label": label(row)} for row in rows)


def number(row):
    return int(row["source"].split()[-1])


def first_reader(row):
    """Ours are good but for the last 4. Theirs are good in the first 5, and then lack style."""
    if row["rewrite"].startswith("fine"):
        return "good" if number(row) < 16 else "content"
    return "good" if number(row) < 5 else "style"


def tally(arguments):
    return json.loads(tst(f"survey tally {arguments} --json").output)


def percents(system):
    return {label: one["percent"] for label, one in system["shares"].items()}


def two_way(word, sizes=(30, 30)):
    """A system's rewrites of a test set with two directions."""
    return [
        Rewrites(
            Direction(source, target, [f"{source} {n}" for n in range(size)], []),
            [f"{word} {n}" for n in range(size)],
        )
        for (source, target), size in zip([("sad", "glad"), ("glad", "sad")], sizes, strict=True)
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See https://X.org/a_b?q=1&r=2#top .", "see https://x.org/a_b?q=1&r=2#top."),
        ("( at http://x.org/a_(b) ) - it is n't", "(at http://x.org/a_(b)) - it isn't"),
        ("(https://x.org), www.x.org - new", "(https://x.org), www.x.org - new"),
        ('Say " ann.lee+1@mail.x.org " , @Ann_B !', 'say "ann.lee+1@mail.x.org", @ann_b!'),
        ("On Yelp.com/biz/1, or yelp . com .", "on yelp.com/biz/1, or yelp.com."),
        ("Good.The end.Come @ 5", "good. the end. come @ 5"),
        ("\ue000 x.org", "\ue000 x.org"),
    ],
)
def test_addresses_stay_whole(text, expected):
    assert blind_form(text) == expected


@pytest.mark.parametrize("flag", ["", "--rate"])
def test_either_sheet_keeps_a_url(flag):
    for name in ("source", "a", "b"):
        write_lines(Path(f"{name}.txt"), [f"{name} is at https://x.org/a ."])
    tst(f"survey make {flag} a.txt b.txt --source source.txt --to formal")
    text = Path("survey.csv").read_text(encoding="utf-8")
    assert all(f"{name} is at https://x.org/a." in text for name in ("source", "a", "b"))


def test_equal_rewrites_share_a_row_in_a_shuffled_and_inert_sheet(sheet):
    assert list(sheet[0]) == ["item", "target_style", "source", "rewrite", "label"]
    pairs = list(zip(sheet[::2], sheet[1::2], strict=True))
    order = [number(one) for one, _ in pairs]
    assert order != sorted(order) == list(range(20))
    for n, pair in zip(order, pairs, strict=True):
        theirs = f"poor {n}" if n else "(EMPTY)"
        assert {row["rewrite"] for row in pair} == {f"fine, it isn't {n}.", theirs}
        assert {row["source"] for row in pair} == {f"'= plain {n}"}
    assert 4 < sum(one["rewrite"].startswith("fine") for one, _ in pairs) < 16
    assert "survey.csv exists" in tst(MAKE).error


def test_the_sheet_is_the_same_whoever_wrote_which_rewrite(sheet):
    Path("ours.txt").rename("other.txt")
    made = tst(
        "survey make --rate theirs.txt other.txt --source source.txt --to formal "
        "--out other.csv --key other.json"
    )
    assert read("other.csv") == sheet
    assert "40 rewrites of 20 sentences" in made.output
    explained = [line.split()[0] for line in made.output.splitlines() if line.startswith("  ")]
    assert explained == ["good", "sense", "style", "content"]


def test_only_rate_takes_other_than_two_systems():
    assert "add --rate" in tst(MAKE.replace("--rate", "")).error
    assert tst("survey make --rate ours.txt --source source.txt --to formal --items 3").status == 0
    fill("1.csv", read("survey.csv"), lambda _: "good")
    assert (
        "| ours | 100.0 (29.2 to 100.0) | 0.0 (0.0 to 70.8) |" in tst("survey tally 1.csv").output
    )


@pytest.mark.parametrize(
    ("sizes", "expected"), [((90, 10), (6, 6)), ((90, 2), (10, 2)), ((3, 2), (3, 2))]
)
def test_directions_are_drawn_evenly_while_they_last(sizes, expected):
    make_rating({"a": two_way("a", sizes)}, 12, 0, Path("s.csv"), Path("k.json"))
    counts = Counter(row["target_style"] for row in read("s.csv"))
    assert (counts["glad"], counts["sad"]) == expected


def test_shares_differences_and_agreement(sheet):
    fill("1.csv", sheet, first_reader)
    changes = {"content": "good", "style": "sense"}
    fill("2.csv", sheet, lambda row: changes.get(first_reader(row), "good"))
    result = tally("1.csv 2.csv")
    ours, twin, theirs = result["systems"].values()
    assert percents(ours) == percents(twin) == {"good": 90, "sense": 0, "style": 0, "content": 10}
    assert percents(theirs) == {"good": 25, "sense": 37.5, "style": 37.5, "content": 0}
    assert [(x["first"], x["second"], x["percent"]) for x in result["differences"]] == [
        ("ours", "twin", 0),
        ("ours", "theirs", 65),
        ("twin", "theirs", 65),
    ]
    # Of 40 rows, the readers differ on 4 + 15, and on 4 as to whether they are good.
    assert [one["agreement"] for one in result["agreement"].values()] == [52.5, 90]
    assert ours["labels"]["source-to-formal"]["17"] == ["content", "good"]
    assert theirs["labels"]["source-to-formal"]["6"] == ["style", "sense"]


def test_a_difference_is_paired():
    """The systems differ on 4 sentences of 60. Apart, their shares would give about ±18."""
    make_rating({"a": two_way("a"), "b": two_way("b")}, 60, 0, Path("s.csv"), Path("k.json"))
    limits = {"a": 17, "b": 15}
    fill(
        "1.csv", read("s.csv"), lambda x: "good" if number(x) < limits[x["rewrite"][0]] else "sense"
    )
    (gap,) = tally("1.csv --key k.json")["differences"]
    assert gap["percent"] == 6.67
    assert 0 < gap["interval"][0] < gap["interval"][1] < 15


def test_good_is_given_for_each_direction():
    make_rating({"a": two_way("a")}, 20, 0, Path("s.csv"), Path("k.json"))
    fill("1.csv", read("s.csv"), lambda row: "good" if row["target_style"] == "sad" else "style")
    shown = tst("survey tally 1.csv --key k.json").output
    assert "| good | glad-to-sad | sad-to-glad |" in shown
    assert "| a | 100.0 (69.2 to 100.0) | 0.0 (0.0 to 30.9) |" in shown


@pytest.mark.parametrize(
    ("good", "count", "slack"), [(0, 5, 0.01), (5, 5, 0.01), (100, 100, 0.01), (55, 100, 2)]
)
def test_intervals_agree_with_the_exact_binomial(good, count, slack):
    exact = [100 * bound for bound in binomtest(good, count).proportion_ci()]
    found = estimate([1] * good + [0] * (count - good))
    assert found.interval == pytest.approx(exact, abs=slack)


def test_a_rewrite_counts_once_however_many_labelled_it(sheet):
    fill("1.csv", sheet, lambda row: "good" if "fine" in row["rewrite"] and number(row) < 4 else "")
    fill("2.csv", [x for x in sheet if x["rewrite"] == "fine, it isn't 0."], lambda _: "style")
    result = tally("1.csv 2.csv")
    good = result["systems"]["ours"]["shares"]["good"]
    assert (good["percent"], good["sentences"]) == (87.5, 4)
    assert result["systems"]["ours"]["labels"]["source-to-formal"]["2"] == ["good", None]
    assert (result["systems"]["theirs"]["shares"], len(result["differences"])) == ({}, 1)
    assert "5 answered, 75 unanswered" in tst("survey tally 1.csv 2.csv").output


def test_it_does_not_matter_how_a_sheet_was_saved(sheet):
    fill("plain.csv", sheet, first_reader)
    rows = sorted(sheet, key=lambda row: row["rewrite"])
    fill("odd.csv", rows, lambda row: f" {first_reader(row).upper()}\xa0", "utf-16", ";")
    book = openpyxl.Workbook()
    book.active.append(["Label ", "notes", "Item"])
    for row in rows:
        book.active.append([first_reader(row).title(), None, row["item"]])
    book.save("book.xlsx")
    assert tally("odd.csv") == tally("book.xlsx") == tally("plain.csv")


def test_a_bad_sheet_is_refused(sheet):
    fill("1.csv", sheet, lambda row: "fine" if row is sheet[2] else "good")
    message = "Row 4 of 1.csv: label is 'fine', not good, sense, style or content."
    assert message in tst("survey tally 1.csv").error
    assert "holds no answer" in tst("survey tally survey.csv").error
    tst(f"{MAKE} --seed 1 --out other.csv --key other.json")
    assert "not in this key" in tst("survey tally 1.csv --key other.json").error


def test_who_read_is_never_assumed(sheet):
    fill("1.csv", sheet, first_reader)
    assert tally("1.csv")["readers"] == "not stated"
    assert "readers not stated" in tst("survey tally 1.csv").output
    assert "model-labelled" in tst("survey tally 1.csv --readers model").output
    assert "Add --readers" in tst("survey tally 1.csv --out saved.json").error
    assert not Path("saved.json").exists()


def test_the_saved_tally_is_the_json_and_holds_no_text(sheet):
    fill("1.csv", sheet, first_reader)
    printed = tst("survey tally 1.csv --readers people --json --out new/saved.json").output
    assert Path("new/saved.json").read_text() == printed
    assert [word for word in ("plain", "fine", "poor") if word in printed] == []
    assert '"20": ["content"]' in printed
    saved = read_tally(Path("new/saved.json"))
    assert (saved.readers, saved.dataset) == ("people", None)
    assert saved.systems["ours"].labels["source-to-formal"][20] == ["content"]
    assert (
        "would overwrite" in tst("survey tally 1.csv --readers model --out survey-key.json").error
    )


@pytest.mark.parametrize("make", [MAKE, MAKE.replace("--rate ours.txt", "")])
@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda key: key.pop("items"), "is damaged: it has no items."),
        (lambda key: key.pop("systems"), "is damaged: it has no systems."),
        (lambda key: key.pop("format_version"), "is damaged: format_version"),
        (lambda key: key.update(format_version="1"), "is damaged: format_version"),
        (lambda key: key.update(format_version=2), "newer version"),
        (lambda key: key.update(format=[]), "is not a key"),
        (lambda key: key.update(items={"r0": 1}), "is damaged: items.r0"),
        (lambda key: next(iter(key["items"].values())).update(A="x", systems=["x"]), "is damaged"),
    ],
)
def test_a_damaged_key_is_refused(make, damage, message):
    tst(make)
    key = read_json(Path("survey-key.json"))
    damage(key)
    write_json(Path("survey-key.json"), key)
    assert message in tst("survey tally survey.csv").error


def save_tally(name, systems, items, readers, label):
    sheet, key = Path(f"{name}.csv"), Path(f"{name}.key")
    make_rating(systems, items, 0, sheet, key, "toy")
    fill(sheet, read(sheet), lambda _: label)
    write_text(
        Path(f"readings/toy/{name}.json"), tally_ratings([sheet], read_key(key), readers).as_json()
    )


def test_a_tally_covers_the_exact_outputs_under_any_name():
    save_tally("one", {"old name": two_way("a")}, 2, "model", "good")
    rows = {name: two_way("a") for name in ("same", "crlf", "edited", "other sources")}
    rows["crlf"][0].outputs[:] = [f"{line}\r" for line in rows["crlf"][0].outputs]
    rows["edited"][1].outputs[29] = "A 29"
    rows["other sources"][0].direction.sentences[0] = "new"
    expected = (100, (15.81, 100), 2, "model")
    assert find_readings(rows, Path("readings/toy")) == {"same": expected, "crlf": expected}
    assert find_readings(rows, Path("readings/absent")) == {}


def test_peoples_tally_is_preferred_and_then_the_larger():
    rows = {"a": two_way("a"), "b": two_way("b")}
    save_tally("1", rows, 4, "model", "style")
    save_tally("2", rows, 20, "model", "good")
    save_tally("3", {"a": rows["a"]}, 2, "people", "sense")
    save_tally("4", rows, 6, "model", "style")
    found = find_readings(rows, Path("readings/toy"))
    assert [(one.good, one.sentences, one.readers) for one in found.values()] == [
        (0, 2, "people"),
        (100, 20, "model"),
    ]
    write_json(Path("readings/toy/5.json"), {"format": "tst-rating-tally", "format_version": 1})
    with pytest.raises(TstError, match=r"5\.json is damaged: it has no readers"):
        find_readings(rows, Path("readings/toy"))


def test_a_systems_name_stays_text_in_markdown():
    Path("ours.txt").rename("_my_run_[1].txt")
    tst("survey make --rate _my_run_[1].txt --source source.txt --to formal")
    fill("1.csv", read("survey.csv"), first_reader)
    assert r"| \_my_run\_\[1] | 80.0 " in tst("survey tally 1.csv").output


def test_the_report_shows_good_for_the_rows_that_were_read(monkeypatch, capsys):
    rows = {name: two_way(name) for name in ("copy", "read", "unread")}
    save_tally("one", {"ours": rows["read"]}, 10, "model", "good")
    results, folder = Results(), Path("metrics/toy")
    results.update({name: {"joint": 5.0} for name in rows})
    results.directions = {name: {} for name in rows}
    write_results(folder, results)
    write_json(Path("traits"), {"sentiment": False, "synthetic": False, "private": False})
    monkeypatch.setattr(report, "read_rows", lambda *_: rows)
    for unrelated in ("read_sentences", "write_times", "_draw_plots", "_draw_analyses"):
        monkeypatch.setattr(report, unrelated, lambda *_: {})
    stage = SimpleNamespace(dataset="toy", metrics=folder, data=Path(), plots=Path(), path=Path)
    stage.may_show_text = True
    report.main(stage, [])

    markdown, page = (x.read_text("utf-8") for x in (folder / "table.md", Path("report.html")))
    printed = capsys.readouterr().out
    assert "| read | 5.0 | 100.0 ±15.4 |\n| unread | 5.0 |  |" in markdown
    assert "<small>69.2\N{EN DASH}100.0</small>" in page
    assert "read       5.0   100.0\nunread     5.0\n" in printed
    assert all("model-labelled, 10 sentences." in text for text in (markdown, page, printed))
    assert printed.startswith(table("toy", ""))
    assert read_json(folder / "summary.json")["read"] == {"joint": 5.0}
