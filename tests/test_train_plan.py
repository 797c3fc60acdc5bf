"""Which method `tst train` takes, what it plans, and what it refuses before any work."""

import re
from pathlib import Path

import pytest

from tests import own_text, toy
from tests.command import tst
from tst.api import costs, train_steps
from tst.api.plan import Step, check_budget, describe, share_within
from tst.api.train_params import CORPUS, Flags, TrainParams
from tst.chat.settings import DEFAULT_LLM
from tst.corpus.catalog import OwnSource
from tst.errors import TstError
from tst.storage.files import read_json, write_json, write_lines
from tst.workflow.params import DEFAULTS
from tst.workflow.workspace import Workspace

pytestmark = pytest.mark.filterwarnings("ignore:This training does not use")
RELEASE = Path(__file__).with_name("release")
ONE_STEP = {"train": {"steps": 1}}


class StoppedError(Exception):
    pass


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch, known_speed):
    monkeypatch.chdir(tmp_path)
    rows = [f"{line},{style}" for style, lines in toy.CORPUS.items() for line in lines]
    write_lines(Path("data.csv"), ["text,style", *rows])


@pytest.fixture
def planned(monkeypatch):
    """Returns a function from options to the steps of the plan, none of which is taken."""

    def stop(_, __, steps, *___):
        raise StoppedError(steps)

    def planned(options):
        with pytest.raises(StoppedError) as stopped:
            tst(f"train data.csv --out model {options}")
        return stopped.value.args[0]

    monkeypatch.setattr(train_steps, "_take_steps", stop)
    monkeypatch.setattr(costs, "count_weights", lambda _: 10**8)
    monkeypatch.setattr(train_steps, "announce_download", lambda *said: planned.said.append(said))
    planned.said = []
    return planned


@pytest.mark.parametrize(
    ("given", "method"),
    [
        ({}, "distilled"),
        ({"profile": "paper"}, "distilled"),
        ({"file": DEFAULTS}, "distilled"),
        ({"file": {"seed": 3}}, "distilled"),
        ({"file": {"editor": ONE_STEP, "distilled": ONE_STEP}}, "distilled"),
        ({"file": RELEASE / "params.yaml", "set": {"distilled.train.steps": 1}}, "distilled"),
        ({"profile": "quick", "llm": "other"}, "distilled"),
        ({"pairs": ["a", "b"]}, "paired"),
        ({"pairs": ["a", "b"], "profile": "quick"}, "paired"),
        ({"profile": "quick"}, "editor"),
        ({"file": {"profile": "quick"}}, "editor"),
        ({"file": RELEASE / "params.yaml"}, "editor"),
        ({"file": {"classifier": {"steps": 1}}}, "editor"),
        ({"set": {"editor.train.steps": 1}}, "editor"),
        ({"method": "ale", "pairs": ["a", "b"]}, "ale"),
    ],
)
def test_the_default_method(given, method):
    flags = dict(given)
    file, source = flags.pop("file", None), OwnSource(path="x", pairs=flags.pop("pairs", None))
    if isinstance(file, dict):
        write_json(Path("p.yaml"), file)
        file = "p.yaml"
    assert TrainParams(source, file, flags.pop("set", {}), Flags(**flags)).method == method


def test_a_chat_models_folder_is_saved_so_that_it_is_found_from_anywhere(tmp_path):
    Path("mine").mkdir()
    params = TrainParams(OwnSource(path="x"), None, {}, Flags("prompted", llm="mine"))
    found = Workspace(params, CORPUS).profile(str, "prompted", "transfer", "llm")
    assert found == str(tmp_path.resolve() / "mine")


def test_the_default_announces_its_download_before_the_first_step(planned):
    steps = planned("")
    assert planned.said == [(DEFAULT_LLM, "--method editor needs no such model.")]
    # Each of 177 training sentences can go into two other styles.
    assert [step.action for step in steps[1:3]] == [
        "Have a language model rewrite up to 354 sentences",
        "Train the student",
    ]
    assert "up to 118 sentences" in planned("--to calm")[1].action


@pytest.mark.parametrize("method", ["distilled", "editor", "style-transformer", "ale", "g-gst"])
def test_a_budget_shortens_every_trainer_to_valid_settings(planned, method):
    steps = planned(options := f"--method {method}")
    assert sum(step.seconds(0) for step in steps) < sum(step.seconds(1) for step in steps)
    sizes = {key: size for step in steps for key, size in step.settings(0).items()}
    assert {size for key, size in sizes.items() if key.endswith(".steps")} <= {20, 21}
    again = planned(f"{options} " + " ".join(f"--set {key}={n}" for key, n in sizes.items()))
    assert all(not step.sizes for step in again)


def test_what_the_user_set_is_not_shortened(planned):
    steps = planned("--set distilled.teach.sentences=99 --set distilled.train.steps=70")
    assert [(step.flexible, step.settings(0)) for step in steps] == [(0, {})] * 4
    assert "up to 99 sentences" in steps[1].action


def test_a_budget_is_shared_among_the_flexible_steps():
    steps = [Step("Read", [], fixed=80), Step("Learn", [], 0, 1600, 0.1, True, "x", {"steps": 400})]
    # Of 1,000 seconds, 880 are planned.
    assert [share_within(steps, seconds) for seconds in (1000, 9999, 1)] == [0.5, 1, 0]
    assert [steps[1].settings(share) for share in (0.5, 0)] == [{"x.steps": 200}, {"x.steps": 40}]
    assert describe(steps, 0.5).splitlines()[1:] == [
        "  1. Read: about a minute",
        "  2. Learn: about 13 minutes",
        "Expect about 15 minutes, going by this machine's speed.",
    ]
    check_budget(steps, 4)
    with pytest.raises(TstError, match=r"at least 4 minutes on this machine, not 3\.9"):
        check_budget(steps, 3.9)
    with pytest.raises(TstError, match="there is none for: Wait"):
        check_budget([Step("Wait", [], is_forecast=False)], 99)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--minutes 0", "--minutes must be above 0"),
        ("--minutes nan", "--minutes must be above 0"),
        ("--minutes 0.2", r"needs at least \d+ minutes"),
        ("--to sad", "--to: unknown style 'sad'; choose from: angry, calm, happy"),
        ("--method editor --llm x", "are for distilled and prompted, not editor"),
        ("--url ftp://127.0.0.1", "must be http or https"),
        ("--examples absent.csv", "absent.csv"),
        ("--method paired", "this corpus has none. Name the two columns with --pairs"),
        ("--method editor --save-pairs p.csv", "only distilled has a teacher"),
        ("--save-pairs p.txt", "should end in .csv"),
        ("--save-pairs model/p.csv", "inside the model's folder"),
        ("--save-pairs data.csv", "would overwrite the input"),
        ("--save-pairs shown.csv --examples shown.csv", "would overwrite the input"),
        ("--set distilled.teach.attempts=[]", "distilled.teach.attempts"),
    ],
)
def test_a_bad_option_is_refused_before_any_training(planned, options, message):
    write_lines(Path("shown.csv"), ["angry,calm", "Bad day.,A day."])
    outcome = tst(f"train data.csv --out model {options}")
    assert outcome.status == 1 and re.search(message, outcome.error.splitlines()[-1])
    assert sorted(path.name for path in Path().iterdir()) == ["data.csv", "shown.csv"]


def test_a_file_that_looks_paired_gets_a_message_that_names_the_option():
    pairs = zip(toy.CORPUS["angry"], toy.CORPUS["calm"], strict=True)
    write_lines(Path("data.csv"), ["Rude one,Polite", *map(",".join, pairs)])
    assert "give --pairs 'Rude one,Polite'." in tst("train data.csv --out model").error


def test_a_fluency_judge_that_cannot_be_loaded_loses_no_training(t5, tmp_path):
    pairs = zip(toy.CORPUS["angry"], toy.CORPUS["calm"], strict=True)
    write_lines(Path("data.csv"), ["a,b", *map(",".join, pairs)])
    (tmp_path / "empty").mkdir()
    write_json(Path("p.yaml"), own_text.small_params(str(tmp_path / "empty"), t5))
    with pytest.warns(UserWarning, match="Fluency is not scored"):
        assert tst("train data.csv --out model --pairs a,b --params p.yaml").status == 0
    scores = read_json(Path("model/model.json"))["scores"]
    assert "ref_bleu" in scores and "perplexity" not in scores
