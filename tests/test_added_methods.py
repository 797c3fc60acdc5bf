"""Methods that other packages add, through `tst train` and `tst transfer`.

tests/test_pipeline.py runs the example through DVC.
"""

import csv
import io
from pathlib import Path

import pytest

import tst as library
from tests import plugin, toy
from tests.command import tst
from tst.api import train_params
from tst.corpus.leaks import match_key
from tst.errors import TstError
from tst.storage.digests import code_behind
from tst.storage.files import read_json, write_lines
from tst.workflow import building

OTHERS = """
import json, tst

def keep_pairs(job):
    (job.out / "pairs.json").write_text(json.dumps({s: job.pairs(s) for s in ("train", "dev")}))

class Scripted:
    def __init__(self, folder, settings):
        self.answer = settings.answer
    def transfer(self, texts, source, target):
        return [self.answer or text for text in texts if text != "skip"]

class Script(tst.Settings):
    answer: str = ""

shared = {"load": "other_methods:Scripted", "transfer_settings": Script}
SCRIPTED = tst.Method(**shared, stronger=({"answer": "LOUD"},))
PAIRING = tst.Method(**shared, train="other_methods:keep_pairs", trains_on=("pairs",))
PEEKING = tst.Method(**shared, trains_on=("test",))
DOTTED = tst.Method(load="other_methods.Scripted")

class Unsaved(tst.Settings):
    keep: tuple[str, ...] = ("a",)

UNSAVED = tst.Method(**shared, train_settings=Unsaved)
"""
NAMES = ["scripted", "pairing", "peeking", "dotted", "unsaved"]
POINTS = {name: f"other_methods:{name.upper()}" for name in NAMES}
POINTS |= {"lost": "absent_module:X", "wrong": "other_methods:Script"}
POINTS |= {"index": "other_methods:SCRIPTED", "editor": "absent_module:X"}
POINTS |= {"distilled": "absent_module:X"}


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch, gpt2):
    monkeypatch.chdir(tmp_path)
    # Or the scores would download GPT-2.
    judges = {"judges": {"neural": {"language_model": gpt2}}}
    monkeypatch.setattr(train_params, "_checkouts_params", lambda: judges)
    endings = {"angry": "Never AGAIN!", "calm": "Fine, thanks.", "happy": "love it:)"}
    rows = [f'"{x[:-2]}, {endings[s]}",{s}' for s, lines in toy.CORPUS.items() for x in lines]
    write_lines(tmp_path / "data.csv", ["text,style", *rows])


@pytest.fixture
def example(tmp_path):
    plugin.register_example(tmp_path / "site")
    with plugin.on_path(tmp_path / "site"):
        yield


@pytest.fixture
def others(tmp_path):
    plugin.register(tmp_path / "site", POINTS)
    (tmp_path / "site/other_methods.py").write_text(OTHERS)
    with plugin.on_path(tmp_path / "site"):
        yield


@pytest.fixture
def built(monkeypatch):
    names, build = [], building.build

    def noted(space, name, **changes):
        names.append(name)
        return build(space, name, **changes)

    # By name, so that it is imported first and keeps the real one for saving the model.
    monkeypatch.setattr("tst.api.train_steps.build", build)
    monkeypatch.setattr(building, "build", noted)
    return names


def test_the_example_trains_on_raw_text_and_only_what_it_declares_is_built(example, built):
    outcome = tst("train data.csv --out model --method sign-off")
    assert outcome.status == 0, outcome.error
    # The judge scores the model on held-out sentences.
    assert built == ["text", "fasttext-judge", "trained.sign-off", "model.sign-off"]
    assert {path.name for path in Path("model").iterdir()} == {"model.json", "README.md", "trained"}
    assert read_json(Path("model/trained/endings.json"))["angry"] == "Never AGAIN!"


def test_its_output_reaches_the_user_exactly_as_it_wrote_it(example):
    model = library.train("data.csv", "model", method="sign-off")
    texts = ["Bob  mishandled the Paris order .", " ca n't, #4471 😡"]
    expected = [f"{text}  P.S. Never AGAIN!" for text in texts]
    assert model.rewrite(texts, "angry") == [(text, None, "rewritten") for text in expected]

    Path("in.txt").write_bytes(f"{texts[0]}\r\n\n{texts[1]}".encode())
    assert tst("transfer model in.txt --to angry").output == f"{expected[0]}\r\n\n{expected[1]}"
    write_lines(Path("in.csv"), ["text", *(f'"{text}"' for text in texts)])
    rows = list(csv.reader(io.StringIO(tst("transfer model in.csv --to angry").output)))
    assert [row[1:] for row in rows[1:]] == [[text, "", "rewritten"] for text in expected]


def test_its_settings_are_set_like_any_other(example):
    options = "--set sign-off.train.words=1 --set \"sign-off.transfer.separator=' -- '\""
    assert tst(f"train data.csv --out model --method sign-off {options}").status == 0
    assert library.load("model").transfer("Hi", "calm") == "Hi -- thanks."


def test_its_model_says_what_it_needs_once_the_package_is_gone(tmp_path):
    plugin.register_example(tmp_path / "site")
    with plugin.on_path(tmp_path / "site"):
        library.train("data.csv", "model", method="sign-off")
    with pytest.raises(TstError, match=r"needs the method sign-off\. Install"):
        library.load("model")


def test_a_word_level_baseline_builds_no_deleter_index_or_language_model(own_files, built):
    library.train(own_files / "data.csv", "m", method="template", params=own_files / "params.yaml")
    shared = {"text", "tokens", "markers", "classifier", "lexicon", "fasttext-judge"}
    assert sorted(built) == sorted([*shared, "trained.template", "model.template"])


def test_strength_and_source_keep_their_meaning(others):
    model = library.train("data.csv", "model", method="scripted")

    def rewrite(**options):
        text, _, status = model.rewrite("Hi", "calm", **options)[0]
        return text, status

    assert rewrite() == rewrite(strength=0) == ("Hi", "not rewritten")
    assert rewrite(strength=1) == ("LOUD", "rewritten")
    assert rewrite(strength=1, source="calm") == ("Hi", "already in that style")


def test_rewrites_that_would_shift_the_lines_are_refused(others):
    overrides = {"scripted.transfer.answer": "two\nlines"}
    model = library.train("data.csv", "model", method="scripted", overrides=overrides)
    assert model.transfer("Hi", "calm") == "two\nlines"
    with pytest.raises(TstError, match="did not return one string for each text"):
        model.transfer(["Hi", "skip"], "calm")
    write_lines(Path("in.txt"), ["Hi"])
    assert "line 1 has a line break" in tst("transfer model in.txt --to calm").error


def test_pairs_reach_a_method_as_typed_and_no_text_is_in_two_splits(others):
    rows = [
        f"Give me No. {n}!,May I have  no. {n % 90}{more}?" for n in range(100) for more in "ab"
    ]
    write_lines(Path("pairs.csv"), ["Rude,Polite", *rows, "Alone,"])
    outcome = tst("train pairs.csv --pairs rude,polite --method pairing --out model")
    assert "1 without both texts" in outcome.error and "ref_bleu" in outcome.output
    train, dev = read_json(Path("model/trained/pairs.json")).values()
    assert len(train) > 100 and len(dev) > 10
    assert {f"{one['rude']},{one['polite']}" for one in train} < {" ".join(x.split()) for x in rows}
    seen, held = ({match_key(x) for one in pairs for x in one.values()} for pairs in (train, dev))
    tested = {match_key(line.partition(": ")[2]) for line in outcome.output.splitlines()} - {""}
    assert len(tested) > 3
    assert seen & held == (seen | held) & tested == set()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--method pairing", "pairing learns from pairs, and this corpus has none. Name the two"),
        ("--method pairing --pairs text", "--pairs takes the headers of two columns"),
        ("--method pairing --pairs text,Text", "two different columns"),
        ("--method pairing --pairs text,reply", "has no column 'reply'"),
        ("--method pairing --pairs style,text", "at least 25 different, usable sources"),
        ("--method pairing --pairs a,b --text-column a", "give either pairs, or a text column"),
        ("--method peeking", "unknown input 'test'; choose from: text, pairs"),
        ("--method dotted", "gives 'other_methods.Scripted', which is no `module:name`"),
        ("--method unsaved", "Unsaved may hold only JSON's types"),
        ("--method lost", "Cannot import the method lost from absent_module:X"),
        ("--method wrong", "which is no tst.Method"),
        ("--method index", "A method cannot be called index"),
    ],
)
def test_a_mistake_gets_one_line(others, options, message):
    outcome = tst(f"train data.csv --out model {options}")
    assert outcome.status == 1
    assert message in outcome.error.splitlines()[-1]


@pytest.mark.parametrize("default", ["editor", "distilled"])
def test_no_package_takes_over_a_default_method(others, default):
    assert building.modules_of(f"trained.{default}")[1].startswith("tst.methods.")


def test_a_packages_own_imports_count_as_its_code(tmp_path):
    files = {"__init__": "", "a": "from . import b", "b": "from .c import x", "c": "", "d": ""}
    for name, text in files.items():
        write_lines(tmp_path / f"site/theirs/{name}.py", [text, "import numpy"])
    with plugin.on_path(tmp_path / "site"):
        found = code_behind("theirs.a:train")
    assert list(found) == [f"theirs/{name}.py" for name in ("__init__", "a", "b", "c")]
