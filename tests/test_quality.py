"""Alternatives, and the estimate of quality, for every kind of method."""

import copy
import csv
import io
import pickle
from pathlib import Path

import pytest

import tst as library
from tests import toy
from tests.command import tst
from tst.methods.interface import Rewrite
from tst.methods.pieces import Choice, PieceRewriter, PieceSize, Verdict
from tst.methods.typed import Request

# A source's rewrites, with their probability and quality. The method chooses the first.
KNOWN = {
    "Bad tea.": [
        ("Good tea.", 0.9, 0.8),
        ("good tea!", 0.9, 0.8),
        ("Okay tea.", 0.3, 0.7),
        ("Fine tea.", 0.8, 0.4),
        ("Great tea.", 0.99, 0.95),
    ],
    "Bad pie.": [("Good pie.", 0.7, 0.6), ("Nice pie.", 0.6, 0.2)],
    "Bad jam.": [("Bad jam.", None, None)],
}


class Listed(PieceRewriter):
    piece_size = PieceSize(1, 12)

    def judge(self, pieces, target):
        return [Verdict(0.25 if "Bad" in piece else 0.9) for piece in pieces]

    def choose(self, pieces, target, keeps_names):
        return [Choice(*KNOWN[piece][0]) for piece in pieces]

    def offer(self, pieces, target, keeps_names, count):
        return [[Choice(*one) for one in KNOWN[piece]] for piece in pieces]


def rewritten(text, **options):
    return Listed().rewrite([text], Request("good", **options))[0].rewrite


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("Bad tea.", {}, [("Good tea.", 0.8)]),
        ("Bad tea.", {"alternatives": 2}, [("Good tea.", 0.8), ("Great tea.", 0.8)]),
        (
            "Bad tea.",
            {"alternatives": 9},
            [("Good tea.", 0.8), ("Great tea.", 0.8), ("Fine tea.", 0.4)],
        ),
        (
            "Bad tea.",
            {"alternatives": 9, "min_quality": 0.5},
            [("Good tea.", 0.8), ("Great tea.", 0.8)],
        ),
        (
            "Bad tea. Nice day. Bad pie.",
            {"alternatives": 2},
            [("Good tea. Nice day. Good pie.", 0.6), ("Great tea. Nice day. Nice pie.", 0.2)],
        ),
        ("Bad tea. Bad jam.", {}, [("Good tea. Bad jam.", 0.25)]),
        ("Bad jam.", {"alternatives": 3}, []),
        ("Nice day.", {"alternatives": 3, "min_quality": 1}, []),
    ],
)
def test_alternatives_differ_have_the_style_and_fall_in_quality(text, options, expected):
    rewrite = rewritten(text, **options)
    assert [(one.text, one.quality) for one in rewrite.alternatives] == expected
    assert (rewrite.text, rewrite.quality) == (expected or [(text, None)])[0]


def test_a_rewrite_below_the_least_quality_is_withheld():
    assert rewritten("Bad pie.", min_quality=0.6) == ("Good pie.", 0.7, "rewritten")
    withheld = rewritten("Bad pie.", min_quality=0.61, alternatives=2)
    assert withheld == ("Bad pie.", 0.25, "not rewritten")
    assert (withheld.quality, withheld.alternatives) == (0.6, ())


def test_a_rewrite_keeps_its_attributes_wherever_it_is_sent():
    rewrite = rewritten("Bad pie.", alternatives=2)
    expected = {"text": "Good pie.", "probability": 0.7, "status": "rewritten", "quality": 0.6}
    expected["alternatives"] = [
        {"text": "Good pie.", "probability": 0.7, "quality": 0.6},
        {"text": "Nice pie.", "probability": 0.6, "quality": 0.2},
    ]
    copies = pickle.loads(pickle.dumps(rewrite)), copy.copy(rewrite), Rewrite.from_json(expected)
    assert [one.as_json() for one in copies] == [expected] * 3


@pytest.fixture
def transfer(own_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text("text\nThe soup was vile.\nMy tea is lovely!\n")
    Path("in.txt").write_text("The soup was vile.\nA\tB\n")
    return lambda options: tst(f"transfer {own_model[0]} --to happy {options}")


@pytest.mark.parametrize(
    ("options", "added"),
    [
        ("", []),
        ("--min-quality 0", ["quality"]),
        ("--alternatives 2", ["quality", "rewrite_2", "quality_2"]),
    ],
)
def test_a_method_of_the_first_release_adds_columns_only_when_asked(transfer, options, added):
    header, *rows = csv.reader(io.StringIO(transfer(f"in.csv {options}").output))
    assert header == ["text", "rewrite", "probability", "status", *added]
    assert [len(row) for row in rows] == [len(header)] * 2


def test_a_word_level_estimate_is_the_probability_times_the_share_kept(own_model):
    model = library.load(own_model[0])
    (rewrite,) = model.rewrite("The soup was vile.", "happy")
    assert rewrite.text in {f"The soup was {word}." for word in toy.ADJECTIVES["happy"]}
    assert rewrite.quality == pytest.approx(rewrite.probability * 3 / 4)
    assert model.transfer("The soup was vile.", "happy", min_quality=0.76) == "The soup was vile."
    assert model.rewrite("The soup was vile.", "happy", alternatives=3)[0] == rewrite


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("in.csv --alternatives 0", "1 to 10 alternatives, not 0"),
        ("in.csv --alternatives 11", "1 to 10 alternatives, not 11"),
        ("in.csv --min-quality 80", "between 0 and 1, not 80"),
        ("in.csv --min-quality nan", "between 0 and 1, not nan"),
        ("in.txt --alternatives 2", "Line 2 has a tab"),
    ],
)
def test_what_cannot_be_given_is_refused(transfer, options, message):
    outcome = transfer(options)
    assert (outcome.status, outcome.output) == (1, "") and message in outcome.error


def test_a_described_style_has_no_estimate_to_filter_by():
    with pytest.raises(library.TstError, match="cannot estimate the quality"):
        library.prompt("Hello.", to="like a pirate", min_quality=0.5)
