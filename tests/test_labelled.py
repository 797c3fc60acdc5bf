"""Users' labelled texts, in the forms that people have them."""

import csv
import gzip
import io
import json
import logging
from math import nan
from types import SimpleNamespace
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tst.corpus.labelled import read_labelled
from tst.corpus.leaks import match_keys
from tst.corpus.own import hold_out
from tst.errors import TstError
from tst.tables.table import open_table
from tst.tables.user_file import FileOptions, read_user_lines, spooled

ROWS = [
    ['"Fine", said Zoë; twice', "1"],
    ["NA", "0"],
    ["null", "1"],
    ["it costs €5,\nand is cold", "0"],
    *([f"this is text {n}", str(n % 2)] for n in range(8)),
]
EXPECTED = {s: [" ".join(text.split()) for text, style in ROWS if style == s] for s in "01"}
TABLE = [["text", "style"], *ROWS]
OBJECTS = [{"text": text, "label": int(style)} for text, style in ROWS]


def delimited(rows=TABLE, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def workbook(*sheets):
    book, content = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, rows in zip("AB", sheets, strict=False):
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def tampered(before, after):
    content = io.BytesIO()
    with ZipFile(io.BytesIO(workbook(TABLE))) as old, ZipFile(content, "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(before, after))
    return content.getvalue()


def with_cell_at(column, row):
    cell = f'<row r="{row}"><c r="{column}{row}"><v>1</v></c></row></sheetData>'
    return tampered(b"</sheetData>", cell.encode())


FORMS = {
    "joined-marks.csv": delimited(TABLE[:5], "utf-8-sig")
    + delimited([TABLE[0], *TABLE[5:]], "utf-8-sig"),
    "low.csv": delimited([*[[]] * 30, *TABLE]),
    "still-packed.csv": gzip.compress(delimited()),
    "unpacked.csv.gz": delimited(),
    "line-ends.tsv": delimited([TABLE[0][::-1], *([s, t + "\n"] for t, s in ROWS)], delimiter="\t"),
    "by-id.json": json.dumps({f"r{n}": one for n, one in enumerate(OBJECTS)}).encode(),
    "plain.csv": delimited(lineterminator="\n"),
    "bom.csv": delimited(encoding="utf-8-sig"),
    "utf16.txt": delimited(encoding="utf-16", delimiter="\t"),
    "windows.csv": delimited(encoding="cp1252", delimiter=";"),
    "named-delimiter.csv": b"sep=;\r\n" + delimited(delimiter=";"),
    "title.csv": delimited([["Reviews", " 2026"], [], *TABLE[:3], [], ["", ""], *TABLE[3:]]),
    "headless.csv": delimited(ROWS),
    "joined.csv": delimited([*TABLE[:5], TABLE[0], *TABLE[5:]]),
    "other-names.csv": delimited([["id", "y", "x"], *([n, s, t] for n, (t, s) in enumerate(ROWS))]),
    "unquoted.tsv": "".join(f"{' '.join(t.split())}\t{s} \n" for t, s in TABLE).encode(),
    "rows.jsonl": "\n".join(json.dumps({"label": int(s), "text": t}) for t, s in ROWS).encode(),
    "book.xlsx": workbook([["Title"], [], TABLE[0], *([t, float(s)] for t, s in ROWS)]),
    "array.json": json.dumps(OBJECTS, indent=1).encode(),
    "wrapped.json": json.dumps({"data": OBJECTS}).encode(),
    "lines.json": "\n".join(map(json.dumps, OBJECTS)).encode(),
    "by-column.json": pd.DataFrame(OBJECTS).to_json().encode(),
    "by-row.json": pd.DataFrame(OBJECTS).to_json(orient="index").encode(),
    "missing.jsonl": "\n".join(
        map(json.dumps, [*OBJECTS, {"text": nan, "label": 1}, {"text": "x", "label": nan}])
    ).encode(),
    "table.parquet": pd.DataFrame(OBJECTS).to_parquet(),
    "packed.csv.gz": gzip.compress(delimited(encoding="cp1252")),
    "floats.csv": delimited(
        [TABLE[0], *([t, s + ".0" * (len(t) % 2)] for t, s in ROWS), ["x", "NaN"]]
    ),
    "named-ids.csv": delimited(
        [["Review", "Review Text", "Label"], *([n, *row] for n, row in enumerate(ROWS))]
    ),
    "few-notes.csv": delimited(
        [["review_text", "label", "comment"], [*ROWS[0], "seen by Ann"], *ROWS[1:]]
    ),
    "spaced.csv": "".join(f'{s}, "{t.replace(chr(34), 2 * chr(34))}"\n' for t, s in TABLE).encode(),
    "quoted.tsv": delimited(delimiter="\t"),
    "cover.xlsx": workbook([["Exported today"]], TABLE),
    "unheaded.xlsx": workbook([TABLE[0], [*ROWS[0], "check"], *ROWS[1:]]),
    "escapes.xlsx": workbook([[t.replace("\n", "_x000D_\n"), s] for t, s in TABLE]),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_texts(tmp_path, name):
    (tmp_path / name).write_bytes(FORMS[name])
    assert read_labelled(tmp_path / name) == EXPECTED


def test_stray_quotes_merge_no_rows_of_a_tsv_file_and_none_of_a_csv_file_silently(tmp_path, logged):
    lines = 'text,label\n"Best pizza,a\nCold soup,a\nA full 12",b\nLast,a\n'
    (tmp_path / "f.tsv").write_text(lines.replace(",", "\t"))
    expected = {"a": ['"Best pizza', "Cold soup", "Last"], "b": ['A full 12"']}
    assert read_labelled(tmp_path / "f.tsv") == expected
    (tmp_path / "f.csv").write_text(lines)
    read_labelled(tmp_path / "f.csv")
    assert logged.text.count("Lines 2 to 4") == 1


def test_a_row_of_several_lines_is_named_even_in_a_lone_column(tmp_path, logged):
    logged.set_level(logging.INFO, "tst")
    (tmp_path / "f.tsv").write_text('text\n"Best pizza\nCold soup\nA full 12"\n')
    with open_table(tmp_path / "f.tsv", ["text"]) as table:
        assert len(list(table.rows)) == logged.text.count("Lines 2 to 4") == 1


def test_a_large_json_document_is_refused_unread_but_json_lines_are_not(tmp_path, monkeypatch):
    monkeypatch.setattr("tst.tables.records.MAX_JSON_BYTES", 100)
    (path := tmp_path / "f.json.gz").write_bytes(gzip.compress(FORMS["lines.json"]))
    assert read_labelled(path) == EXPECTED
    path.write_bytes(gzip.compress(FORMS["array.json"][:-9]))
    with pytest.raises(TstError, match="Save it as JSON Lines"):
        read_labelled(path)


def test_an_endless_pipe_is_refused(monkeypatch):
    monkeypatch.setattr("tst.tables.limits.MAX_FILE_BYTES", 10)
    endless = SimpleNamespace(read=lambda size: b"a\n" * 4)
    with pytest.raises(TstError, match="Split it"), spooled(endless, "f", "f", FileOptions()):
        pass


def test_a_table_is_never_silently_taken_for_plain_lines(tmp_path, logged):
    for name in ("array.json", "rows.jsonl", "book.xlsx", "table.parquet"):
        (tmp_path / name).write_bytes(FORMS[name])
        with pytest.raises(TstError, match="is a table"):
            read_user_lines(tmp_path / name)
    (tmp_path / "f.csv").write_text("Cold, sadly.\n")
    assert read_user_lines(tmp_path / "f.csv") == ["Cold, sadly."]
    assert "read as plain lines" in logged.text


def test_a_missing_label_is_named_and_a_files_name_is_never_one(tmp_path, logged):
    logged.set_level(logging.INFO, "tst")
    (tmp_path / "f.csv").write_text("text,label\na,NA\nb,EU\nc,UK\n")
    assert list(read_labelled(tmp_path / "f.csv")) == ["eu", "uk"] and "'NA'" in logged.text
    for style in ("na", "eu"):
        (tmp_path / f"{style}.txt").write_text("a")
    assert list(read_labelled(tmp_path)) == ["eu", "na"]


@pytest.mark.parametrize(
    ("text", "encoding"), [("Суп остыл.", "cp1251"), ("汤是凉的", "gbk"), ("Zoë’s", "mac_roman")]
)
def test_another_encoding_is_named_and_can_be_overruled(tmp_path, logged, text, encoding):
    (path := tmp_path / "f.txt").write_bytes(text.encode(encoding))
    assert read_user_lines(path, FileOptions(encoding)) == [text] and not logged.text
    assert read_user_lines(path) != [text] and "read as Windows-1252" in logged.text
    path.write_bytes(text.encode())
    assert read_user_lines(path, FileOptions(encoding, are_shared=True)) == [text]


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\n\ufeff"), min_size=1))
def test_unicode_is_never_taken_for_anything_else(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "unicode.txt"
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        path.write_bytes(text.encode(encoding))
        assert read_user_lines(path) == [text]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_large_file_is_known_by_its_first_letters_beyond_ascii(tmp_path, encoding):
    lines = ["plain"] * 200_000 + ["€é€é€ é"] * 100_000
    (tmp_path / "f.txt").write_bytes("\r\n".join(lines).encode(encoding))
    assert read_user_lines(tmp_path / "f.txt") == lines


def test_a_sheet_can_be_chosen(tmp_path):
    (path := tmp_path / "f.xlsx").write_bytes(workbook(TABLE[:3], TABLE))
    assert read_labelled(path, options=FileOptions(sheet="b")) == EXPECTED != read_labelled(path)
    with pytest.raises(TstError, match=r"unknown sheet 'C'.*A, B"):
        read_labelled(path, options=FileOptions(sheet="C"))


def test_a_folder_has_one_file_per_style(tmp_path):
    for style, texts in EXPECTED.items():
        (tmp_path / f"{style}.txt").write_text("\n\n".join(texts))
    (tmp_path / "._0.txt").write_bytes(b"\0\5")
    assert read_labelled(tmp_path) == EXPECTED


def test_labels_fold_and_skipped_rows_are_counted(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("tst"), "handlers", [caplog.handler])
    caplog.set_level(logging.INFO, "tst")
    (tmp_path / "f.csv").write_text("Text,Label\na,Positive \nb,\uff50ositive\nc,x\n,x\nd,\n\n")
    assert read_labelled(tmp_path / "f.csv") == {"positive": ["a", "b"], "x": ["c"]}
    assert "1 without text, 1 without a style, 1 empty" in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("f.csv", b"", "is empty"),
        ("f.csv", b"a,b\nx,y\n", "Its columns are: 'a', 'b'. Name them with --text-column"),
        ("f.csv", b"text,style\nx,a\ny,a\n", "2 texts, all 'a'. Two styles or more"),
        ("f.csv", b"text,style\nx,a\ny,z,b\n", "Row 3 .* 3 cells under 2 headings"),
        ("f.csv", b'text,style\nx,a\n"y,b\nz,b\n', "Line 3 .* unclosed quote"),
        ("f.csv", b"text,style\n\x81,a\n", "not text in UTF-8, UTF-16 or Windows-1252"),
        ("f.csv", "text,style\n".encode("utf-16-le"), "--encoding utf-16-le"),
        ("f.csv", b"text,style\ncaf\xc3\xa9,a\ncaf\xe9,b\n", "Line 3 .* not in utf-8"),
        ("f.csv", b"text,style\ncaf\xe9,a\ncaf\xc3\xa9,b\n", "Line 2 .* not in utf-8"),
        ("f.csv", b"text,style\nx\0,a\n", "Line 2 .* NUL character"),
        ("f.csv", b"text,style\n" + b"," * 100_000, "Row 2 .* limit of 100,000 cells"),
        ("f.jsonl", b'{"text": ["x", "y"], "label": [1, 2]}', "nested JSON"),
        ("f.jsonl", b'{"text": "x"}\n{"text": x}', "Line 2 .* value: column 10"),
        ("f.xlsx", with_cell_at("XFD", 2000), "reaches row 2,000 and column 16,384"),
        ("f.xlsx", with_cell_at("A", 10**9), "limit of 1,048,576 rows"),
        ("f.csv.gz", FORMS["packed.csv.gz"][:-20], "damaged gzip"),
        ("f.parquet", b"PAR1 PAR1", "Cannot read .* as Parquet"),
        ("f.json", b'[{"text": "x"},\n]', "not valid JSON.*line 2"),
        ("f.json", b"[1]", "Item 1 .* not a JSON object"),
        ("f.jsonl", b'{"text": "x", "text": "y"}', "has 'text' twice"),
        ("f.jsonl", b'{"text": {"en": "x"}, "label": 1}', "Row 1 .* nested JSON under 'text'"),
        ("f.csv", ",".join(f"c{n}" for n in range(10_000)).encode(), "'c19', and 9,980 more\\."),
        (
            "f.xlsx",
            tampered(b">null<", b">%s<" % (b"a" * 2_000_000)),
            "A cell of .* limit of 100,000",
        ),
        ("f.csv", FORMS["book.xlsx"], "is not text"),
        ("f.xlsx", FORMS["book.xlsx"][:900], "damaged, or is not an xlsx"),
        ("f.jsonl", b'{"text": "x"}\n[1]\n', "Line 2 .* not one JSON object"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(TstError, match=message):
        read_labelled(tmp_path / name)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_lines_keep_their_places(tmp_path, end):
    lines = ["", "a\u2028b\x0c", "", ""]
    (tmp_path / "f").write_bytes("".join(line + end for line in lines).encode())
    assert read_user_lines(tmp_path / "f") == lines


def test_held_out_texts_are_nowhere_else_and_do_not_depend_on_order():
    shared = [f"both {n}" for n in range(40)]
    styles = {s: [*shared, *(f"{s} {n}" for n in range(60)), f"{s} 0!", "Barred"] for s in "ab"}
    rest, held = hold_out(styles, {"barred"})
    assert [len(lines) for lines in held.values()] == [10, 10]
    assert not match_keys(rest.values()) & {*match_keys(held.values()), "barred"}
    assert hold_out({s: lines[::-1] for s, lines in styles.items()}, {"barred"}) == (rest, held)
    with pytest.raises(TstError, match="a has 3, b has 100"):
        hold_out(styles | {"a": ["x", "y", "z"]}, {"barred"})
