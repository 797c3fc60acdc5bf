"""`distilled`, and `prompted` as a trained model, with a mock server as the teacher."""

import csv
import re
from pathlib import Path

import pytest

import tst as library
from tests import own_text, toy
from tests.chat_mock import failure, mock_chat
from tests.command import tst
from tests.teacher import rewriting_requests, swapped, teacher, text_in
from tst.chat.local import LocalChat
from tst.config import parse, read_yaml
from tst.corpus.labelled import read_examples, read_pairs
from tst.corpus.splits import write_split
from tst.errors import TstError
from tst.methods.distilled import teaching
from tst.methods.distilled.settings import Teaching
from tst.methods.model import Model
from tst.methods.prompted.briefs import read_briefs, written_sets
from tst.methods.prompted.corpus import gather_examples
from tst.report.tables import written_examples_note
from tst.storage.digests import digest_file
from tst.storage.files import read_json, write_json, write_lines
from tst.workflow.params import DEFAULTS

pytestmark = pytest.mark.filterwarnings("ignore:This training does not use")
KEY = "sk-never-stored-4471"
ANGRY, HAPPY = toy.CORPUS["angry"], toy.CORPUS["happy"]
TEACHING = read_yaml(DEFAULTS)["profiles"]["cpu"]["distilled"]["teach"]


@pytest.fixture(autouse=True)
def own_folder_and_cache(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TST_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def server():
    with mock_chat(teacher()) as server:
        yield server


@pytest.fixture
def train(gpt2, bart, known_speed):
    """Returns a function that runs `tst train` on typed reviews."""
    by_style = {"negative": ANGRY, "positive": HAPPY}
    rows = [f"{x[:-2].capitalize()} and it ain't cold.,{s}" for s in by_style for x in by_style[s]]
    write_lines(Path("data.csv"), ["text,style", *rows])
    write_json(Path("params.yaml"), own_text.small_params(gpt2, bart))

    def train(options, data="data.csv"):
        outcome = tst(f"train {data} --params params.yaml {options}")
        assert outcome.status == 0, outcome.error
        return outcome

    return train


def teach(server, by_style=None, dev=None, to=None, deadline=None, **changes):
    by_style = by_style or {"negative": ANGRY, "positive": HAPPY}
    write_split(Path("text"), "train", by_style)
    write_split(Path("text"), "dev", dev or {})
    gather_examples(Path("text"), Path("none"), [], True, False, Path("examples"))
    settings = parse(Teaching, TEACHING | {"url": server.url, "llm": "mock"} | changes, "")
    teaching.teach(Path("text"), Path("examples"), settings, to, Path("taught"), deadline)
    return read_json(Path("taught/pairs.json"))


def asked(server):
    return [text_in(messages) for messages in rewriting_requests(server)]


def holding(text):
    files = [path for path in Path().rglob("*") if path.is_file()]
    return {str(path) for path in files if text.encode() in path.read_bytes()}


def weights(folder):
    return digest_file(Path(folder, "trained/network/model.safetensors"))


def test_the_teacher_is_asked_once_and_the_model_needs_none(train, server, monkeypatch):
    monkeypatch.setenv("TST_API_KEY", KEY)
    options = f"--url {server.url} --llm mock --set distilled.teach.sentences=60"
    first = train(f"{options} --out model --save-pairs pairs.csv")
    assert len(asked(server)) == 60
    assert {one.headers["Authorization"] for one in server.requests} == {f"Bearer {KEY}"}
    assert "Step 2 of 4: Have the server rewrite up to 60 sentences." in first.error
    assert "and it ain't cold." in first.output and "ai n't" not in first.output

    server.requests.clear()
    taught = Path("pairs.csv").read_text()
    Path("pairs.csv").write_text(corrected := taught.replace("cold", "warm"))
    second = train(
        f"{options} --out other --seed 1 --set distilled.train.steps=3 --save-pairs pairs.csv"
    )
    assert corrected != taught
    assert [Path(x).read_text() for x in ("pairs.csv", "pairs-2.csv")] == [corrected, taught]
    model = library.load(Path("model").rename("moved"))
    assert len(model.rewrite(["The soup was vile.", ""], "positive", source="negative")) == 2
    assert (server.requests, model.method) == ([], "distilled")
    assert weights("moved") != weights("other")
    assert holding(KEY) == holding(server.url) == set()
    assert KEY not in repr([first, second])
    details = read_json(Path("moved/model.json"))["details"]
    assert details["written_examples"]
    assert Model(Path("moved")).rewriter.stock_openings == ["I hate", "I love"]
    directions = details["teaching"]["directions"]
    # Praise is the hard direction, and gets twice the effort.
    assert [directions[style]["asked"] for style in ("negative", "positive")] == [20, 40]

    again = re.search(r"give (--pairs .+)", first.error)[1]
    assert "ref_bleu" in train(f"{again} --out again", "pairs.csv").output
    student, original = (Model(Path(name)) for name in ("again", "moved"))
    assert student.method == "paired"
    only_distilled = {"stock_cost": 0, "meaning_weight": 0}
    assert student.settings == original.settings.model_copy(update=only_distilled)


def test_a_server_that_answered_nothing_is_asked_again_once_it_is_mended():
    respond = [lambda text: ""]
    with mock_chat(teacher(lambda text: respond[0](text))) as server:
        with pytest.raises(TstError, match="only 0 good pairs"):
            teach(server, sentences=24)
        respond[0] = swapped
        assert len(teach(server, sentences=24)) == 24


def test_a_servers_model_keeps_its_name_though_a_folder_has_it(train, server):
    Path("mock").mkdir()
    train(f"--method prompted --url {server.url} --llm mock --out model")
    assert Model(Path("model")).settings.llm == "mock"


def test_a_teacher_that_fails_part_way_is_asked_only_for_the_rest(monkeypatch):
    monkeypatch.setattr(teaching, "_SENTENCES_PER_ROUND", 12)
    answers = iter(range(30))
    respond = [lambda text: failure(401) if next(answers, None) is None else swapped(text)]
    with mock_chat(teacher(lambda text: respond[0](text))) as server:
        with pytest.raises(TstError, match="401"):
            teach(server, sentences=48, concurrency=1)
        before, respond[0], server.requests[:] = asked(server), swapped, []
        assert len(teach(server, sentences=48)) == 48
        # Two whole rounds were kept, and the first direction of the third.
        assert len(asked(server)) == 20 and not set(asked(server)) & set(before[:28])
        server.requests.clear()
        assert len(teach(server, sentences=54)) == 54 and len(asked(server)) == 6


def test_only_sound_rewrites_in_the_style_that_keep_the_content_become_pairs():
    spoilt = {
        "soup": lambda text: text,
        "room": lambda text: f"Sure! {swapped(text)}",
        "film": lambda text: "Quite superb, all told.",
        "desk": lambda text: text.replace("desk", "tea"),
        "coat": lambda text: swapped(text).replace("coat", "2 coats"),
    }
    rewrite = teacher(lambda text: spoilt.get(text.split()[1], swapped)(text))
    with mock_chat(rewrite) as server:
        dev = {"positive": ["The tour was GREAT"]}
        pairs = teach(server, dev=dev, to="positive", sentences=999)
    expected = [
        x.replace(" .", ".").replace(" !", "!") for x in ANGRY if x.split()[1] not in spoilt
    ]
    expected.remove("the tour was vile.")
    assert sorted(pairs, key=str) == [
        {"negative": text, "positive": swapped(text)} for text in sorted(expected)
    ]
    # Nine sentences have each noun, and each of those that fail is tried twice.
    faults = {"copy": 18, "chatter": 18, "content": 18, "style": 9, "number": 18}
    assert read_json(Path("taught/summary.json"))["directions"] == {
        "positive": {"asked": 72, "kept": 26, "turned_down": faults}
    }


def test_the_teacher_sees_placeholders_and_the_pairs_hold_what_they_stood_for(server):
    by_style = {"negative": ANGRY, "positive": HAPPY}
    by_style = {s: [f"we ca n't pay $ _num_ , {x}" for x in lines] for s, lines in by_style.items()}
    pairs = teach(server, by_style, sentences=9)
    assert all(text.startswith("We can't pay ${1}, ") for text in asked(server))
    assert all(text.startswith("we can't pay $_num_, ") for x in pairs for text in x.values())


def test_three_unknown_styles_are_shown_by_samples_and_checked_by_the_corpus():
    def respond(messages):
        style = re.match(r"Rewrite in this style: (\w+)", messages[-1]["content"])[1]
        assert all(x not in messages[0]["content"] for x in ("vile", "foul") if style != "angry")
        word = toy.ADJECTIVES["happy" if "soup" in text_in(messages) else style][0]
        return re.sub(r"\w+(?=[.!]$)", word, text_in(messages))

    with mock_chat(respond) as server:
        pairs = teach(server, toy.CORPUS, sentences=60, attempts=[0])
    assert len({tuple(pair) for pair in pairs}) == 6 and 40 < len(pairs) < 60
    assert all(x[style].split()[-1][:-1] in toy.ADJECTIVES[style] for x in pairs for style in x)
    rows = list(csv.reader(Path("taught/pairs.csv").read_text("utf-8-sig").splitlines()))
    assert rows[0] == list(toy.CORPUS) and {row.count("") for row in rows[1:]} == {1}


def test_styles_named_by_numbers_get_the_set_that_they_read_like():
    pairs = written_sets()["negative"].brief.examples + [
        pair[::-1] for pair in written_sets()["positive"].brief.examples
    ]
    write_split(Path("text"), "train", {"0": [x[1] for x in pairs], "1": [x[0] for x in pairs]})
    gather_examples(Path("text"), Path("none"), [], True, False, Path("examples"))
    briefs = read_briefs(Path("examples"))
    assert (briefs["0"].checked_as, briefs["1"].checked_as) == ("negative", "positive")


def test_saved_pairs_are_inert_in_a_spreadsheet_and_read_back_as_they_were(server):
    by_style = {"-1": [f"=so {x}" for x in ANGRY], "+1": [f"=so {x}" for x in HAPPY]}
    pairs, path = teach(server, by_style, sentences=10), Path("taught/pairs.csv")
    rows = csv.reader(path.read_text("utf-8-sig").splitlines())
    assert {cell[0] for row in rows for cell in row} == {"'"}
    assert read_pairs(path, ["-1", "+1"]) == read_examples(path) == pairs


def test_too_few_good_pairs_are_refused_with_ways_out(server):
    with pytest.raises(TstError, match=r"only 7 good pairs.* Show it .*--examples.*--llm"):
        teach(server, sentences=7)
    with mock_chat(teacher(lambda text: text)) as copier:
        with pytest.raises(TstError, match=r"only 0 good pairs.* Raise --minutes"):
            teach(copier, deadline=0.0)
        assert len(set(asked(copier))) == 32
    with pytest.raises(TstError, match="no good pair with the style calm"):
        teach(server, toy.CORPUS, sentences=48, attempts=[0])
    assert not Path("taught").exists()


def test_a_local_teacher_is_forecast_and_its_replies_are_kept(train, llama, monkeypatch):
    command = f"train data.csv --out model --params params.yaml --llm {llama} --to positive "
    command += "--set distilled.teach.sentences=2 --set distilled.teach.attempts=[0]"
    first = tst(command).error
    assert "Have a language model rewrite up to 2 sentences: under a minute" in first
    # Random weights write nothing that passes.
    assert "only 0 good pairs" in first and "download" not in first
    monkeypatch.delattr(LocalChat, "network")
    assert "only 0 good pairs" in tst(f"{command} --seed 1").error


def test_the_sizes_that_minutes_chose_make_the_same_model_again(gpt2, bart, server, monkeypatch):
    # The student's 60 steps are forecast at ten minutes, and the teacher's time is over at once.
    monkeypatch.setattr("tst.api.costs.step_seconds", lambda *_: 10.0)
    monkeypatch.setattr("tst.api.costs.operations_per_second", lambda: 1e10)
    monkeypatch.setattr("tst.api.train_steps._MARGIN", 1e6)
    rows = [f"{line},{n}" for n, lines in enumerate([ANGRY, HAPPY]) for line in lines]
    write_lines(Path("data.csv"), ["text,label", *rows])
    params = own_text.small_params(gpt2, bart)
    del params["distilled"]["train"]["steps"]
    write_json(Path("params.yaml"), params)

    outcome = tst(
        f"train data.csv --out a --params params.yaml --url {server.url} --to 1 --minutes 7"
    )
    sizes = dict(re.findall(r"--set (\S+)=(\d+)", outcome.output))
    assert sizes["distilled.teach.sentences"] == "32", outcome.error
    assert 20 <= int(sizes["distilled.train.steps"]) <= 42
    overrides = {key: int(size) for key, size in sizes.items()}
    library.train("data.csv", "b", params="params.yaml", url=server.url, to=1, overrides=overrides)
    first, second = (read_json(Path(name, "model.json")) for name in "ab")
    assert first["details"].pop("fitted_to_minutes") == overrides
    assert first == second and second["details"]["targets"] == ["1"]


def test_a_prompted_model_holds_the_users_examples_and_says_where_it_sends_texts(
    train, server, monkeypatch
):
    monkeypatch.setenv("TST_API_KEY", KEY)
    write_lines(Path("shown.csv"), ["Positive,Negative", "A fine day.,A wet day."])
    train(f"--method prompted --url {server.url} --examples shown.csv --out model")
    manifest = read_json(Path("model/model.json"))
    assert set(manifest["files"]) == {"README.md", "trained/model.json", "trained/styles.json"}
    assert not manifest["details"]["written_examples"] and holding(KEY) == set()

    server.requests.clear()
    write_lines(Path("in.txt"), ["So vile."])
    outcome = tst("transfer model in.txt --to positive")
    assert outcome.output == "So great.\n"
    assert f"sends texts, and any key in TST_API_KEY, to {server.url}" in outcome.error
    ((_, *shown, _),) = rewriting_requests(server)
    assert [text_in([turn]) for turn in shown] == ["A wet day.", "A fine day."]


def test_examples_must_name_the_styles_and_a_benchmarks_pairs_stay_hidden():
    write_split(Path("text"), "train", {"negative": ANGRY, "positive": HAPPY})
    write_json(Path("pairs/train.json"), [{"negative": "Bad.", "positive": "Good."}])
    for uses_pairs, origin in ((False, "written"), (True, "pairs")):
        gather_examples(Path("text"), Path("pairs"), [], True, uses_pairs, Path("out"))
        assert {brief.origin for brief in read_briefs(Path("out")).values()} == {origin}
    with pytest.raises(TstError, match="must name the styles: negative, positive"):
        gather_examples(Path("text"), Path(), [{"a": "x", "b": "y"}], True, False, Path("out"))


def test_a_table_says_which_rows_use_written_examples():
    for name, is_written in (("prompted", True), ("distilled", True), ("paired", False)):
        write_json(Path(f"runs/train.{name}.json"), {"written_examples": is_written})
    assert written_examples_note(Path(), ["copy", "paired"]) == []
    assert written_examples_note(Path(), ["prompted", "paired", "distilled"]) == [
        "prompted and distilled use model-written example pairs."
    ]
