"""The two promises: what the release eb69508 offered still works, and what it saved still opens."""

import inspect
import json
import shutil
import tarfile
from pathlib import Path

import pytest

import tst as library
from tests import toy
from tests.command import tst
from tests.release import record
from tst.config import read_yaml
from tst.corpus.catalog import dataset_names
from tst.storage.files import read_json, read_lines, write_lines
from tst.workflow.checks import check_params
from tst.workflow.params import DEFAULTS, Params, leaves
from tst.workflow.workspace import Workspace

RELEASE = Path(record.__file__).parent
FLAGS = {
    "train": "out method profile text-column style-column seed params device",
    "transfer": "to from strength attributes text-column out device",
    "evaluate": "dataset published source output reference to data text-column style-column "
    "metrics against format json details html device",
    "survey make": "dataset source to items seed out key",
    "survey tally": "key json",
}
ARGUMENTS = {
    "train": "data out * method profile text_column style_column seed params device",
    "load": "path * device",
    "evaluate": "prefixes * dataset published source output references to data text_column "
    "style_column metrics against html device",
}


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(RELEASE / "models.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "models"


@pytest.fixture(autouse=True)
def outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("method", record.METHODS)
def test_its_model_folders_rewrite_as_they_did(models, method):
    found, expected = record.rewrite(models / method), read_json(RELEASE / "rewrites.json")[method]
    for call, now, then in zip(record.CALLS, found, expected, strict=True):
        for source, (text, chance, status), old in zip(record.TEXTS, now, then, strict=True):
            # The release deleted content from a source of no trained style.
            if "gst" in method and call.get("source") == "other":
                assert all(noun in text for noun in toy.NOUNS if noun in source.split())
            # The release also kept edits that left a sentence in the wrong style.
            elif old[2] == "rewritten" and old[1] < 0.9 and call.get("strength", 0.5) >= 0.5:
                assert (status == "rewritten" and chance > 1 / 3) or text == source
            else:
                assert [text, chance, status] == pytest.approx(old, abs=1e-3)


def test_its_survey_keys_are_tallied():
    key = read_json(RELEASE / "survey-key.json")
    ours = {item: "A" if sides["A"] == "ours" else "B" for item, sides in key["items"].items()}
    rows = [f"{item},{side},neither,,{side}" for item, side in ours.items()]
    write_lines(Path("rater.csv"), ["item,content,fluency,style,overall", *rows])
    table = json.loads(tst(f"survey tally rater.csv --key {RELEASE}/survey-key.json --json").output)
    assert table["overall"]["preferred"] == {"ours": 100, "theirs": 0, "neither": 0}
    assert (table["fluency"]["preferred"]["neither"], table["fluency"]["answers"]) == (100, 4)


@pytest.mark.parametrize("profile", ["quick", "cpu", "paper"])
def test_its_params_file_is_valid_for_every_dataset_and_keeps_its_values(profile):
    """tests/test_pipeline.py runs that file, with tiny sizes."""
    released = read_yaml(RELEASE / "params.yaml")
    params = Params(released | {"profile": profile, "datasets": list(released["corpora"])})
    check_params(params)
    for key, value in leaves(released["profiles"], ("profiles",)):
        assert params.find(*key) == value
    # Its own short budgets stand where a user's do, so they hold in every profile.
    assert Workspace(params, "amazon-small").method_budget("b-gst").settings.steps == 160


def test_its_keys_can_still_be_set_and_its_names_chosen():
    released, ours = read_yaml(RELEASE / "params.yaml"), dict(leaves(read_yaml(DEFAULTS)))
    assert [key for key, value in leaves(released) if key not in ours and value != {}] == []
    assert set(released["corpora"]) <= set(dataset_names())


@pytest.mark.parametrize("command", FLAGS)
def test_its_flags_are_still_offered(command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    offered = tst(f"{command} --help").output.split()
    assert [flag for flag in FLAGS[command].split() if f"--{flag}" not in offered] == []


@pytest.mark.parametrize("function", ARGUMENTS)
def test_its_arguments_are_still_taken(function):
    positional, named = (part.split() for part in ARGUMENTS[function].split("*"))
    signature = inspect.signature(getattr(library, function))
    assert list(signature.bind(*positional).arguments) == positional
    signature.bind(**dict.fromkeys(positional + named))


def test_its_documented_calls_work(models, own_files):
    shutil.copy(own_files / "data.csv", "reviews.csv")
    trained = library.train(
        "reviews.csv",
        "model",
        method="template",
        profile="cpu",
        text_column="Review",
        style_column="Mood",
        seed=3,
        params=own_files / "params.yaml",
        device="cpu",
    )
    assert (trained.method, trained.styles) == ("template", list(toy.ADJECTIVES))
    assert {"accuracy", "self_bleu", "unchanged", "sentences"} <= set(trained.scores)

    model = library.load(models / "g-gst")
    (rewrite,) = model.transfer(["The soup was vile."], to="happy", strength=0.7)
    assert model.transfer("The soup was vile.", "happy", strength=0.7) == rewrite
    text, probability, status = one = model.rewrite(["The soup was vile."], to="happy")[0]
    assert (one.text, one.probability, one.status) == (text, probability, status)
    with pytest.raises(library.TstError, match="unknown style"):
        model.transfer("x", to="sad")

    sources, outputs = ["the soup was cold and awful ."], ["the soup was hot and great ."]
    scores = library.evaluate(
        source=sources,
        output=outputs,
        references=[outputs],
        to="positive",
        metrics="vader,ref_bleu",
    )
    assert scores["output"] == {"vader": 100, "ref_bleu": 100}
    assert scores.intervals["output"]["vader"] == [100, 100]


def test_its_documented_commands_work(models):
    write_lines(Path("in.csv"), ["id,said", "1,The coat was grim."])
    options = "--to happy --from angry --strength 0.7 --text-column said"
    assert tst(f"transfer {models}/g-gst in.csv {options} --attributes superb").status == 0
    assert tst(f"transfer {models}/editor in.csv {options} --out out.csv --device cpu").status == 0
    header, row = read_lines(Path("out.csv"))
    assert header == "id,said,rewrite,probability,status"
    assert row.startswith("1,The coat was grim.,The coat was ") and row.endswith(",rewritten")

    write_lines(Path("in.txt"), ["the soup was bad and cold ."])
    write_lines(Path("ours.txt"), ["the soup was good and hot ."])
    options = "--source in.txt --output ours.txt --reference ours.txt --to positive --against copy"
    outcome = tst(f"evaluate {options} --metrics gleu --json --details all.json --html all.html")
    assert json.loads(outcome.output)["ours"] == {"gleu": 100}
    assert read_json(Path("all.json"))["significance"]["against"] == "copy"
    assert Path("all.html").exists()
