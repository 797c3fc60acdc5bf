"""Pairs from the catalog and from a user's file: how they are read, divided and evened out."""

import csv
import re

import pytest

from tst.config import parse
from tst.corpus.catalog import Dataset, OwnSource, find_dataset
from tst.corpus.own import divide_own, read_own
from tst.corpus.pairs import group_by_source, one_side
from tst.corpus.repair import even_out
from tst.corpus.upstream import clean_splits, divide_dataset
from tst.errors import TstError
from tst.evaluation.forms import natural_form, split_form
from tst.storage.files import write_lines
from tst.text.tokens import words_of
from tst.workflow import checks

TEST = {"source": "rude", "target": "kind", "sentences": {"path": "test"}}
TEST["references"] = [{"path": "reference"}]
TONES = ["rude", "kind", "grand"]


def write_table(path, rows, **dialect):
    with path.open("w", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)


def aligned_files(folder, train, dev):
    """A dataset with a file for each style of each split."""
    entry = {"pairs": {"sides": "both"}, "test": [TEST]}
    for split, rows in {"train": train, "dev": dev}.items():
        entry[split] = {style: [{"path": f"{split}.{style}"}] for style in ("rude", "kind")}
        for place, style in enumerate(("rude", "kind")):
            write_lines(folder / f"{split}.{style}", [row[place] for row in rows])
    write_lines(folder / "test", ["go away !"])
    write_lines(folder / "reference", ["Please leave."])
    return parse(Dataset, entry, "made-up")


def one_table(folder, rows):
    """A dataset with up to two rewrites beside each source, and no dev files."""
    write_table(folder / "all.tsv", [["rude", "first", "second"], *rows], delimiter="\t")
    rude, *kind = ({"path": "all.tsv", "column": name} for name in ("rude", "first", "second"))
    write_lines(folder / "test", ["go away !"])
    write_lines(folder / "reference", ["Please leave."])
    entry = {"pairs": {"sides": "one"}, "train": {"rude": [rude], "kind": kind}, "test": [TEST]}
    return parse(Dataset, entry, "made-up")


def numbers(texts):
    return [int(re.search(r"\d+", text)[0]) for text in texts]


def test_a_pair_goes_if_either_side_is_held_out(tmp_path, capsys):
    train = [
        ("Move  it", "Kindly move."),
        ("Move it", "Kindly move."),
        ("Move it", "kindly move"),
        ("GO AWAY", "Off you go."),
        ("get lost", "please , leave"),
        ("Hush, please", "Be still."),
        ("zip it", "pipe down"),
        ("?!", "Pardon?"),
    ]
    dev = [("pipe down", "hush please"), ("scram", "Go away."), ("pipe down", "hush please")]
    division = divide_dataset(aligned_files(tmp_path, train, dev), tmp_path)
    assert division.pairs == {
        "train": [{"rude": "Move it", "kind": x} for x in ("Kindly move.", "kindly move")],
        "dev": [{"rude": "pipe down", "kind": "hush please"}],
    }
    assert division.texts == {
        "train": {"kind": ["Kindly move."], "rude": ["Move it ."]},
        "dev": {"kind": ["hush please ."], "rude": ["pipe down ."]},
    }
    assert division.counts["pairs"] == {
        "train": {"read": 8, "wordless": 1, "leaks": 4, "repeats": 1, "kept": 2},
        "dev": {"read": 3, "wordless": 0, "leaks": 1, "repeats": 1, "kept": 1},
    }
    assert "train, pairs: 8 read, 1 wordless, 4 leaks, 1 repeats, 2 kept" in capsys.readouterr().out


def test_files_of_pairs_must_be_equally_long(tmp_path):
    dataset = aligned_files(tmp_path, [("a", "b"), ("c", "d")], [("e", "f")])
    write_lines(tmp_path / "train.kind", ["b"])
    with pytest.raises(TstError, match=r"train\.kind has 1 lines for 2 sentences"):
        divide_dataset(dataset, tmp_path)


def test_dev_is_split_off_by_source_and_each_source_gives_one_text(tmp_path):
    rows = [[f"fetch {n}", f"Bring\n{n}, please", f"May I have {n}?" * (n % 2)] for n in range(200)]
    dataset = one_table(tmp_path, rows)
    division = divide_dataset(dataset, tmp_path)
    found = [(pair["rude"], pair["kind"]) for pairs in division.pairs.values() for pair in pairs]
    expected = [(row[0], text.replace("\n", " ")) for row in rows for text in row[1:] if text]
    assert sorted(found) == sorted(expected)
    for split, size in {"train": 180, "dev": 20}.items():
        sources = set(numbers(pair["rude"] for pair in division.pairs[split]))
        rude, kind = (numbers(division.texts[split][style]) for style in ("rude", "kind"))
        assert len(sources) == size
        assert len(rude) == len(kind) == size / 2
        assert set(rude + kind) == sources
    # `tst evaluate` trains its judges on these.
    assert {
        split: {style: one.lines for style, one in by_style.items()}
        for split, by_style in clean_splits(dataset, tmp_path, division.benchmark).items()
    } == division.texts
    assert divide_dataset(one_table(tmp_path, rows[::-1]), tmp_path) == division


@pytest.mark.parametrize("rewrite", ["Please stop.", "Stop {this}!", "Stop {next}!"])
def test_a_shared_or_unchanged_rewrite_never_comes_beside_its_source(rewrite):
    kind = [rewrite.format(this=n, next=(n + 1) % 10) for n in range(10)]
    pairs = [{"rude": f"stop {n}", "kind": text} for n, text in enumerate(kind)]
    assert one_side(pairs, ["rude", "kind"])["kind"] == []


@pytest.mark.parametrize(
    ("tokenised", "typed"),
    [
        ("i don 't mind , it 's fine .", "I don’t mind, it’s fine"),
        ("we can ' t and won t .", "We can't and won't."),
        ('a " well - made " pie at 8 : 30 .', "A “well-made” pie at 8:30"),
        ("who , me ? .", "Who, me?"),
        ("well . . .", "Well..."),
    ],
)
def test_evened_lines_look_alike_to_every_classifier_and_judge(tokenised, typed):
    for form in (words_of, split_form, natural_form):
        assert form(even_out(tokenised)) == form(even_out(typed))


@pytest.mark.parametrize("line", ["Sleep on 't !", "I won t-shirts ?", "O'er th ' hill ;", ""])
def test_evening_leaves_real_style_alone(line):
    assert even_out(line) == line


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"pairs": {"sides": "one"}, "train": {"a": [], "b": [], "c": []}}, "two styles"),
        ({"train": {"a": [], "b": []}}, "dev needs the same styles"),
        ({"pairs": {"sides": "one"}, "train": {"a": [], "b": []}, "dev": {"a": []}}, "dev needs"),
    ],
)
def test_an_entry_with_unusable_splits_is_refused(entry, message):
    with pytest.raises(TstError, match=message):
        parse(Dataset, entry | {"test": []}, "made-up")


def test_only_a_dataset_with_pairs_suits_a_method_that_needs_them(monkeypatch):
    class NeedsPairs:
        inputs = ("pairs",)

    monkeypatch.setattr(checks, "find_method", lambda name: NeedsPairs)
    checks.check_pairs("mine", find_dataset("detox"), "")
    checks.check_pairs("mine", find_dataset("shakespeare"), "")
    with pytest.raises(TstError, match="mine learns from pairs, and this corpus has none"):
        checks.check_pairs("mine", find_dataset("yelp"), "")


def read_tones(folder, rows, columns=TONES):
    write_table(folder / "tones.csv", [[name.title() for name in TONES], *rows])
    return read_own(OwnSource(path=str(folder / "tones.csv"), pairs=columns))


def test_a_row_needs_two_of_its_columns(tmp_path):
    rows = [["a", "b", "c"], ["", "D  d", "e"], ["f", " ", "g"], ["", "", "h"]]
    assert read_tones(tmp_path, rows) == [
        {"rude": "a", "kind": "b", "grand": "c"},
        {"kind": "D d", "grand": "e"},
        {"rude": "f", "grand": "g"},
    ]
    with pytest.raises(TstError, match="not 'kind' twice"):
        read_tones(tmp_path, rows, ["rude", "kind", "Kind"])
    with pytest.raises(TstError, match=r"No row of .* has a text under 'grand' and another"):
        read_tones(tmp_path, [["a", "b", ""], ["", "", "c"]])


def test_rows_are_joined_by_their_sources_and_not_by_a_common_rewrite():
    first, second = {"a": "one", "b": "uno"}, {"a": "One!", "c": "eins"}
    third, fourth = {"b": "Uno", "c": "ein"}, {"a": "single", "b": "uno"}
    apart = {"a": "two", "c": "eins"}
    groups = group_by_source([first, second, third, fourth, apart])
    assert sorted(map(len, groups)) == [1, 4] and [apart] in groups
    assert len(group_by_source([first, fourth])) == 2


def test_three_columns_are_divided_without_leaks_and_tested_where_they_meet(tmp_path):
    rows = [[f"Fetch {n}!", f"Bring {n}, please.", ""] for n in range(100)]
    rows += [["-", f"bring {n} please", f"Pray convey {n}."] for n in range(100)]
    division = divide_own(read_tones(tmp_path, rows), is_private=True)
    directions = {one.name: one for one in division.benchmark.directions}
    assert set(directions) == {"rude-to-kind", "kind-to-rude", "kind-to-grand", "grand-to-kind"}
    tested = numbers(directions["rude-to-kind"].sentences)
    for one in directions.values():
        assert sorted(numbers(one.sentences)) == sorted(tested)
        assert numbers(one.references[0]) == numbers(one.sentences)
    assert directions["kind-to-grand"].references[0][0].startswith("Pray")
    train, dev = ({*numbers(x["kind"] for x in pairs)} for pairs in division.pairs.values())
    assert (len(train), len(dev), len(tested)) == (80, 10, 10)
    assert {*train, *dev, *tested} == set(range(100))
    assert [len(pairs) for pairs in division.pairs.values()] == [160, 20]
    assert [set(numbers(lines)) for lines in division.texts["train"].values()] == [train] * 3


def test_a_column_with_too_few_texts_is_named(tmp_path):
    rows = [[f"Fetch {n}!", f"Bring {n}.", "Pray do." if n == 0 else ""] for n in range(100)]
    with pytest.raises(TstError, match="No grand text is left for"):
        divide_own(read_tones(tmp_path, rows), is_private=True)
