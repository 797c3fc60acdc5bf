"""Files come through whole: every format in and out, pipes, and jobs that were killed."""

import csv
import gc
import gzip
import io
import json
import logging
import os
import stat
from datetime import date
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.full_disk import room_for
from tests.test_labelled import workbook
from tst.api.requests import Rewriting
from tst.api.rewrite_file import Job, rewrite_file
from tst.errors import TstError
from tst.methods.interface import Rewrite
from tst.methods.typed import Outcome
from tst.tables.user_file import FileOptions, lines_as_they_come

ADDED = {"rewrite": "COLD SOUP", "probability": 0.75, "status": "rewritten"}


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(name, content, out, seen=None, identity="model", stop_after=None, **options):
    """Rewrites in capitals, and notes in `seen` what it was asked."""
    seen = [] if seen is None else seen

    def shout(texts):
        if len(seen) == stop_after:
            raise KeyboardInterrupt
        seen.extend(texts)
        return [
            Outcome(Rewrite(x.upper(), 0.75, "rewritten" if x else "not rewritten")) for x in texts
        ]

    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    job = Job(Path(name), Path(out), None, FileOptions(**options), 2)
    rewrite_file(job, lambda: Rewriting(shout, shows_quality=False), identity)
    return Path(out).read_bytes()


def cells(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        (
            "Cold soup.,bad\nThe tea was cold.,bad\nIt was a fine day.,good\n",
            3,
        ),
        ("1,the soup was cold\n2,the tea was cold\n", 2),
        ("The soup was cold.\nThe tea was cold.\n", 2),
        ("id,What did you think of it?\n1,The soup was cold.\n", 1),
        ("id,Tell us about your visit\n1,The soup was cold.\n", 1),
        ("feedback,2024\nthe soup was cold,5\nthe tea was cold,3\n", 2),
        ("feedback,source\nthe soup was cold,web\nthe tea was cold,source\n", 2),
        ("The soup was cold.,tone\nThe tea was cold.,price\nIt was a fine day.,tone\n", 3),
        ("review\nCold soup | Zoe\nRude waiter | Bob\n", 2),
    ],
)
def test_a_header_is_told_from_a_first_row(content, texts):
    written = cells(run("in.csv", content, "out.csv", seen := []))
    assert [row[:-3] for row in written] == cells(content.encode())
    assert len(seen) == texts


@pytest.mark.parametrize(
    ("name", "content", "out", "message"),
    [
        ("in.csv", "text\n" + "a\n" * 2000 + "b,c\n", "o.csv", "Row 2002 .* 2 cells"),
        ("in.csv", "the soup was cold\nthe tea was cold\n", "o.csv", "may be a header, or a text"),
        ("in.csv", "text,note\na,b\nc," + "😡" * 17_000, "o.xlsx", "Row 3 .* over 32,767"),
        ("in.csv", "text\na\n", "o.xls", "Cannot write .xls"),
        ("in.csv", "text\na\n", "o.csv.zip", "Cannot write .zip"),
        ("in.txt", "a\n", "o.parquet", "Plain lines"),
        ("in.txt.gz", gzip.compress(b"a\n" * 9 + b"a" * 10**7), "o.txt", "Line 10 .* 100,000"),
        ("in.jsonl", '{"text": "a"}\n{"text": ["b"]}', "o.csv", "Row 2 .* nested JSON"),
        ("in.csv", "said\nit was cold\nthe tea, sadly\nall was bad\n", "o.csv", "Row 3 .* 2 cells"),
        ("in.csv", "review_title,said\na bad day,the soup was cold\n", "o.csv", "--text-column"),
        ("in.csv", "comment,address\nbad,1 High Street\n,2 Low Street\n", "o.csv", "--text-column"),
    ],
    ids=range(11),
)
def test_a_fault_is_found_before_any_work(name, content, out, message):
    with pytest.raises(TstError, match=message):
        run(name, content, out, seen := [])
    assert (seen, list(Path().iterdir())) == ([], [Path(name)])


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("in.csv", "comment,at\nthe soup was cold,1 A St\n,2 B St\n", ["the soup was cold", ""]),
        ("in.csv", "text,address\n等了2小时,1 High Street\n", ["等了2小时"]),
        ("in.csv", 'id;text\n1; "Fine" he said\n', [' "Fine" he said']),
        ("in.json", '["a", null]', ["a", ""]),
        ("in.xlsx", workbook([["said"], ["a b c", "check"], ["d e f"]]), ["a b c", "d e f"]),
        ("in.xlsx", workbook([["said"], *[["a"]] * 20], [["k", "v"], [1, 2]]), ["a"] * 20),
        ("in.xlsx", workbook([["text"], ["_xD83D__xDE21_"]]), ["😡"]),
    ],
    ids=range(7),
)
def test_the_texts_are_found(name, content, texts):
    run(name, content, "o.csv", seen := [])
    assert seen == texts


def test_a_first_row_that_may_be_a_text_gets_a_warning(logged):
    rows = "".join(f"It was day {n}.,{'ab'[n % 2]}\n" for n in range(6))
    run("in.csv", "Cold soup.,c\n" + rows, "o.csv")
    assert "It is taken for a header" in logged.text


def test_a_parquet_file_loses_no_index_and_no_bytes():
    frame = pd.DataFrame({"text": ["a", "b"], "raw": b"=1"}, pd.RangeIndex(7, 9, name="id"))
    written = cells(run("in.parquet", frame.to_parquet(), "o.csv"))
    assert [row[:3] for row in written[:2]] == [["id", "text", "raw"], ["7", "a", "'=1"]]
    assert json.loads(run("in.parquet", frame.to_parquet(), "o.json"))[0]["raw"] == "=1"


def test_too_many_rows_for_a_workbook_are_refused(monkeypatch):
    monkeypatch.setattr("tst.tables.writing.MAX_WORKBOOK_ROWS", 3)
    run("in.csv", "text\na\nb\n", "o.xlsx")
    with pytest.raises(TstError, match="at most 3 rows"):
        run("in.csv", "text\na\nb\nc\n", "o.xlsx")


def test_columns_that_share_a_heading_are_all_kept():
    written = run("in.csv", "note,,text,note,,note.1\na,b,cold soup,c,d,e\n", "o.jsonl")
    kept = {"note": "a", "": "b", "text": "cold soup", "note.2": "c", ".1": "d", "note.1": "e"}
    assert json.loads(written) == kept | ADDED


def test_what_was_text_stays_text_and_numbers_stay_numbers():
    content = json.dumps([{"=a": "=1+1", "n": -5, "text": "@x"}])
    header, row = cells(run("in.json", content, "o.csv"))
    assert (header[0], row[:4]) == ("'=a", ["'=1+1", "-5", "'@x", "'@X"])
    assert cells(run("in.xlsx", workbook([["n", "text"], [-5, "+x"]]), "o.csv"))[1][:2] == [
        "-5",
        "'+x",
    ]


def test_an_array_stays_an_array_and_parquet_keeps_its_types():
    rows = [{"id": 2**60 + 1, "tags": ["a"], "text": "cold soup"}]
    assert json.loads(run("in.json", json.dumps(rows), "o.json")) == [rows[0] | ADDED]
    table = pa.table(
        {"day": [date(2026, 1, 2)], "n": pa.array([1], pa.int8()), "text": ["cold soup"]}
    )
    pq.write_table(table, content := io.BytesIO())
    written = pq.read_table(io.BytesIO(run("in.parquet", content.getvalue(), "o.parquet")))
    assert written.select(range(3)) == table
    assert written.select(range(3, 6)).to_pylist() == [ADDED]
    written = pq.read_table(io.BytesIO(run("in.csv", "id,text\n007,cold soup", "o.parquet")))
    assert written.to_pylist() == [{"id": "007", "text": "cold soup"} | ADDED]


def test_gzip_goes_in_and_out():
    written = run("in.tsv.gz", gzip.compress(b"n\ttext\n1\tcold soup\n"), "o.jsonl.gz")
    assert json.loads(gzip.decompress(written)) == {"n": "1", "text": "cold soup"} | ADDED
    book = run("in.csv", "text\ncold soup\n", "o.xlsx.gz")
    assert cells(run("in.xlsx.gz", book, "o.csv"))[1][:2] == ["cold soup", "COLD SOUP"]


def test_broken_characters_and_look_alike_escapes_keep_their_row():
    row = {"user": "a\ud83d\ufffe\x01_x0041_", "text": "cold soup"}
    assert json.loads(run("in.jsonl", json.dumps(row), "o.jsonl")) == row | ADDED
    book = run("in.jsonl", json.dumps(row), "o.xlsx")
    assert openpyxl.load_workbook("o.xlsx").active["C2"].value == "COLD SOUP"
    assert json.loads(run("in.xlsx", book, "back.jsonl"))["user"] == row["user"]
    run("in.jsonl", json.dumps({"\ud83d": 1, "text": "a"}), "o.parquet")
    assert pq.read_table("o.parquet").column_names[0] == "\\ud83d"


def test_a_documents_code_is_not_shown_to_the_model(logged):
    logged.set_level(logging.INFO, "tst")
    content = "---\ntitle: a\n---\nb\n```\nc\n```\n<style>\nd\n</style>\ne"
    written = run("in.md", content, "o.md").decode().splitlines()
    assert [written[place] for place in (1, 3, 5, 8, 10)] == ["title: a", "B", "c", "d", "E"]
    assert "blocks of code were left alone" in logged.text


@pytest.mark.parametrize("out", ["o.csv", "o.jsonl.gz", "o.parquet", "o.xlsx"])
def test_a_stopped_job_goes_on_where_it_was_and_ends_with_the_same_file(out):
    content = "text\n" + "\n".join("abcdefg")
    whole = run("in.csv", content, out)
    Path(out).unlink()
    for identity, rest in (("model", "efg"), ("another model", "abcdefg")):
        with pytest.raises(KeyboardInterrupt):
            run("in.csv", content, out, stop_after=4)
        assert run("in.csv", content, out, seen := [], identity) == whole
        assert (seen, {*Path().iterdir()}) == (list(rest), {Path("in.csv"), Path(out)})


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_a_disk_that_fills_under_a_workbook_gets_one_line():
    with room_for(20_000), pytest.raises(TstError, match="Cannot write"):
        run("in.csv", "text" + "," * 2000 + "\n" + "a" + ",b" * 2000, "o.xlsx")
    gc.collect()


def test_a_workbook_records_no_time():
    with ZipFile(io.BytesIO(run("in.csv", "text\na\n", "o.xlsx"))) as book:
        assert {part.date_time[0] for part in book.infolist()} == {1980}
        assert b"<dcterms:" not in book.read("docProps/core.xml")


def test_the_output_is_written_through_a_link_and_stays_private():
    Path("real.txt").touch(0o600)
    Path("link.txt").symlink_to("real.txt")
    run("in.txt", "a\n", "link.txt")
    assert Path("link.txt").is_symlink() and Path("real.txt").read_text() == "A\n"
    assert stat.S_IMODE(Path("real.txt").stat().st_mode) == 0o600


def test_a_pipes_lines_are_handed_on_as_soon_as_they_are_whole():
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as pipe:
        groups = lines_as_they_come(pipe, "utf-8", "the pipe", 100)
        os.write(writing, b"\xef\xbb\xbfa\nb\r\nZo\xc3")
        assert next(groups) == ["a\n", "b\r\n"]
        os.write(writing, b"\xab\nc")
        assert next(groups) == ["Zoë\n"]
        os.close(writing)
        assert list(groups) == [["c"]]
