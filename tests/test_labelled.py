"""Users' labelled texts, in the forms that people have them."""

import csv
import io
import json
import logging

import openpyxl
import pytest

from tst.corpus.labelled import read_labelled
from tst.corpus.leaks import match_keys
from tst.corpus.own import hold_out
from tst.errors import TstError
from tst.tables.decoding import read_user_lines

ROWS = [
    ['"Fine", said Zoë; twice', "1"],
    ["NA", "0"],
    ["null", "1"],
    ["it costs €5,\nand is cold", "0"],
    *([f"this is text {n}", str(n % 2)] for n in range(8)),
]
EXPECTED = {s: [" ".join(text.split()) for text, style in ROWS if style == s] for s in "01"}
TABLE = [["text", "style"], *ROWS]


def delimited(rows=TABLE, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def workbook(rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(content)
    return content.getvalue()


FORMS = {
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
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_texts(tmp_path, name):
    (tmp_path / name).write_bytes(FORMS[name])
    assert read_labelled(tmp_path / name) == EXPECTED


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
        (
            "f.csv",
            "text,style\né,a\n".encode() + b"\xe9,b\n",
            "not text in UTF-8, UTF-16 or Windows-1252",
        ),
        ("f.csv", FORMS["book.xlsx"], "is not text"),
        ("f.xlsx", FORMS["book.xlsx"][:900], "damaged, or is not an xlsx"),
        ("f.jsonl", b'{"text": "x"}\n[1]\n', "Line 2 .* not one JSON object"),
    ],
    ids=range(9),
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
