import re
import shutil

import pytest
from dvc.utils.hydra import apply_overrides

from scripts.set_experiment import set_experiment
from tests.own_text import default_params
from tst.config import read_yaml
from tst.errors import TstError
from tst.evaluation.settings import READER, FastTextSettings, NeuralJudgeSettings
from tst.storage.digests import ROOT
from tst.storage.files import write_lines
from tst.workflow.checks import check_params
from tst.workflow.params import DEFAULTS, Params, leaves
from tst.workflow.workspace import Workspace

REMOVED = object()


def edited(key, value):
    params = block = default_params()
    params |= {
        "datasets": ["demo"],
        "profile": "quick",
        "methods": ["style-transformer", "g-gst", "b-gst"],
    }
    *parents, last = key.split(".")
    for parent in parents:
        block = block.setdefault(parent, {})
    block[last] = value
    if value is REMOVED:
        del block[last]
    return Params(params)


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("sed", 1, "top level: unknown key 'sed'; choose from: datasets, profile, methods, seed"),
        ("seed", "0", "seed: Input should be a valid integer, not '0'"),
        ("hardware.device", "gpu", "hardware.device: .*'auto', 'cpu', 'cuda' or 'mps'"),
        ("hardware.processes", 0, "hardware.processes: .*greater than 0"),
        ("seed", True, "seed: Input should be a valid integer"),
        ("datasets", ["yelb"], "datasets: unknown dataset 'yelb'; choose from: .*demo, .*yelp"),
        ("datasets", "demo", "datasets: Input should be a valid list"),
        ("methods", ["bgst"], "methods: unknown method 'bgst'; choose from: copy, .*b-gst"),
        ("methods", ["copy", "copy"], "methods: 'copy' is listed twice"),
        ("profile", "gpu", "profile: unknown profile 'gpu'; choose from: cpu, quick, paper"),
        ("profiles.cpu.b-gst.train.stepz", 5, "cpu.b-gst.train: unknown key 'stepz'; .*steps"),
        ("profiles.cpu.b-gst.train.steps", 0, "cpu.b-gst.train.steps: .*greater than 0"),
        ("profiles.cpu.g-gst.transfer.beams", 2.5, "g-gst.transfer.beams: .*integer"),
        ("profiles.cpu.index.retriever", "bm25", "index.retriever: .*'tfidf', 'word-vectors'"),
        ("profiles.cpu.copy.train.steps", 1, "copy.train: unknown key 'steps'; none is taken"),
        ("profiles.cpu.bgst", {}, "profiles.cpu: unknown key 'bgst'; .*b-gst"),
        ("corpora.demo.own", {"path": "data/x.csv"}, "own.path: data/x.csv must be inside corpora"),
        ("corpora.demo.to", "glad", "corpora.demo.to: unknown style 'glad'"),
        ("corpora.demo.to", "positive", "demo is tested towards other styles too"),
        ("corpora.demo.examples", "x.csv", "demo.examples: x.csv must be inside corpora"),
        ("profiles.cpu.distilled.teach.sentences", 0, "distilled.teach.sentences: .*greater than"),
        ("profiles.cpu.paired.teach.sentences", 9, "paired.teach: unknown key 'sentences'"),
        ("corpora.demo.cpu_steps.gst", 3, "corpora.demo.cpu_steps: unknown key 'gst'"),
        ("corpora.demo.steps.copy", 3, "corpora.demo.steps: unknown key 'copy'; .*classifier"),
        ("profiles.quick.g-gst.transfer.attributes", {"good": "x"}, "'good'; .*negative, positive"),
        (
            "profiles.quick.index",
            {"retriever": "word-vectors", "encoder": "", "glove_file": "absent.txt"},
            "index.glove_file: there is no file absent.txt",
        ),
        ("profiles.cpu.ale.sweep.steps", [1, 2], "cpu.ale.sweep: give exactly one setting a list"),
        ("profiles.cpu.ale.sweep.step_size", [1, -1], "cpu.ale.sweep.step_size: .*equal to 0"),
        ("profiles.cpu.ale.train.heads", 7, "cpu.ale.train: width .* is not a multiple of heads"),
        ("corpora.demo.steps.style-transformer", 3, "steps.style-transformer: .*pretraining_steps"),
        ("corpora.demo.against", "ale", "demo.against: unknown system 'ale'; .*g-gst.*reference"),
        ("corpora.demo.judges.lm", "x", "corpora.demo.judges: unknown key 'lm'; .*language_model"),
        ("judges.fasttext.learning_rate", float("inf"), "fasttext.learning_rate: .*finite"),
    ],
)
def test_a_fault_names_its_key_and_the_choices(key, value, message):
    with pytest.raises(TstError, match=message):
        check_params(edited(key, value))


@pytest.mark.parametrize(
    "key",
    [
        "hardware",
        "judges.neural",
        "corpora.captions",
        "profiles.paper",
        "profiles.quick.b-gst",
        "profiles.quick.language_model",
        "profiles.cpu.head.share",
    ],
)
def test_what_a_file_lacks_is_filled_in(key):
    params, place = edited(key, REMOVED), key.split(".")
    check_params(params)
    expected = dict(leaves(Params({}).find(*place))) if len(place) < 4 else {(): 0.25}
    found = dict(leaves(params.content))
    assert {inner: found.get((*place, *inner)) for inner in expected} == expected


def test_a_users_file_is_tested_in_every_direction_so_the_pipeline_refuses_one(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    write_lines(tmp_path / "corpora/x.csv", ["text,style"])
    with pytest.raises(TstError, match="demo is tested towards other styles too"):
        check_params(edited("corpora.demo", {"own": {"path": "corpora/x.csv"}, "to": "a"}))


def test_what_a_file_leaves_out_on_purpose_stays_out():
    assert edited("profiles.quick.ale.sweep", {}).find("profiles", "quick", "ale", "sweep") == {}
    assert Workspace(edited("corpora.demo.judges", {}), "demo").neural_judges.fluency_tuning
    space = Workspace(edited("profiles.quick.classifier.mixed_precision", REMOVED), "demo")
    assert not space.classifier_budget().settings.mixed_precision


@pytest.mark.parametrize("key", ["word_swap", "latent_noise"])
def test_a_file_without_ales_noise_trains_without_it(key):
    params = edited(f"profiles.cpu.ale.train.{key}", REMOVED).content | {"profile": "cpu"}
    assert not getattr(Workspace(Params(params), "demo").method_budget("ale").settings, key)


def test_the_defaults_are_the_projects_params():
    ours, defaults = read_yaml(ROOT / "params.yaml"), read_yaml(DEFAULTS)
    # `make` sets the others, and users add corpora.
    ours["corpora"] = {name: one for name, one in ours["corpora"].items() if not one.get("own")}
    for block in ("judges", "corpora", "profiles"):
        assert ours[block] == defaults[block], (
            "if this is a new default, put it in defaults.yaml too"
        )


@pytest.mark.parametrize("bit", range(11))
@pytest.mark.parametrize("is_set", [0, 1])
def test_dvc_exp_run_changes_exactly_the_keys_that_it_names(tmp_path, bit, is_set):
    """For any two keys, one of these cases sets the first and leaves the second."""
    path = shutil.copy(DEFAULTS, tmp_path / "params.yaml")
    before = dict(leaves(read_yaml(path)))
    assert 400 < len(before) <= 2**11
    named = {key: -n for n, key in enumerate(before) if (n >> bit) % 2 == is_set}
    # What `dvc exp run -S` calls. tests/test_pipeline.py runs the command itself.
    apply_overrides(path, [f"{'.'.join(key)}={value}" for key, value in named.items()])
    assert dict(leaves(read_yaml(path))) == before | named


def test_dvc_exp_run_changes_one_effort_of_one_profile(tmp_path):
    path, expected = shutil.copy(DEFAULTS, tmp_path / "params.yaml"), default_params()
    apply_overrides(path, ["profiles.quick.editor.transfer.efforts.1.beams=9"])
    expected["profiles"]["quick"]["editor"]["transfer"]["efforts"][1]["beams"] = 9
    assert read_yaml(path) == expected


def test_exponents_are_numbers(tmp_path):
    (tmp_path / "p.yaml").write_text("rate: 1e-4\n")
    assert read_yaml(tmp_path / "p.yaml") == {"rate": 0.0001}


@pytest.mark.parametrize("text", ["a: [1\n", "a: 1\na: 2\n", "", "- 1\n"])
def test_malformed_yaml_gives_one_line(tmp_path, text):
    (tmp_path / "p.yaml").write_text(text)
    with pytest.raises(TstError, match=r"^[^\n]*p\.yaml[^\n]*\Z"):
        read_yaml(tmp_path / "p.yaml")


def test_the_pipeline_and_the_command_have_the_same_judges_and_no_method_uses_one():
    params, neural = read_yaml(ROOT / "params.yaml"), NeuralJudgeSettings().model_dump()
    assert params["judges"] == {"fasttext": FastTextSettings().model_dump(), "neural": neural}
    for judge in filter(None, [*neural.values(), READER]):
        model = judge if isinstance(judge, str) else judge["model"]
        assert repr(model) not in repr(params["profiles"])


@pytest.mark.parametrize("datasets", ["datasets: [demo]", "datasets:\n- demo\n- yelp"])
def test_setting_the_experiment_changes_only_two_keys(tmp_path, monkeypatch, datasets):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "params.yaml"
    shutil.copy(ROOT / "params.yaml", path)
    set_experiment("demo", "quick")
    original = path.read_text()
    path.write_text(original.replace("datasets: [demo]", datasets))
    set_experiment("yelp-small", "cpu")
    expected = original.replace("datasets: [demo]", "datasets: [yelp-small]")
    expected = expected.replace("\nprofile: quick", "\nprofile: cpu")
    assert path.read_text() == expected
    with pytest.raises(TstError, match="unknown dataset"):
        set_experiment("nowhere", "")
    assert path.read_text() == expected


def test_an_edit_by_hand_reaches_no_other_corpus_method_or_judge(tmp_path):
    """Only the profiles inherit, and each block from its namesake."""
    lines, before = DEFAULTS.read_text().splitlines(), dict(leaves(read_yaml(DEFAULTS)))
    # Every value becomes the number of its line, so that heirs show.
    value = re.compile(r"(?<=: )(null|[\d.e-]+)(?=[,}]|$)")
    write_lines(tmp_path / "p.yaml", [value.sub(str(-n), line) for n, line in enumerate(lines, 1)])
    blocks = {}
    for key, line in leaves(read_yaml(tmp_path / "p.yaml")):
        if isinstance(line, int) and line != before[key]:
            blocks.setdefault(line, set()).add(key[2:-1] if key[0] == "profiles" else key[:-1])
    assert len(blocks) > 200
    assert [names for names in blocks.values() if len(names) > 1] == []
