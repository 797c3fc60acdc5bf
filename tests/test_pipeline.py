"""The real dvc.yaml, end to end, on the demo corpus with tiny models and the example plugin."""

import json
import re
import shutil

import pytest

from tests import toy
from tests.project import LEARNED, Project, make_project, stages_run, tiny_params
from tst.config import read_yaml
from tst.corpus.benchmark import read_benchmark
from tst.storage.digests import digest_files_in
from tst.storage.files import read_json, read_lines, write_lines
from tst.workflow.params import DEFAULTS

SCORING = {f"{step}@demo" for step in ("collect", "evaluate", "report")}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    params = tiny_params(tmp_path_factory.mktemp("models"))
    project = make_project(tmp_path_factory.mktemp("project"), params)
    project.repro()
    project.dirtied = project.run("git ls-files --others --modified --exclude-standard").split()
    # As a real corpus's results would be.
    project.run("git add . && git add --force metrics plots && git commit -qm results")
    return project


@pytest.fixture
def project(finished, tmp_path):
    return Project(shutil.copytree(finished.root, tmp_path / "copy"))


def repro_as_forecast(project):
    """Returns the stages that ran, and the number that `check` announced."""
    printed = project.run("dvc repro")
    return stages_run(printed) - {"check@demo"}, int(re.search(r"up to (\d+) stages", printed)[1])


def test_the_demo_leaves_only_its_summary_for_git(finished):
    names = ["signature.json", "summary.json", "table.md", "times.json"]
    assert finished.dirtied == ["dvc.lock", *(f"metrics/demo/{name}" for name in names)]


def test_an_added_method_runs_with_no_block_no_curve_and_no_tokenising(finished):
    model = finished.root / "models/demo/sign-off"
    assert {path.name for path in model.iterdir()} == {"model.json", "README.md", "trained"}
    endings = read_json(model / "trained/endings.json")
    for one in read_benchmark(finished.root / "data/demo/test").directions:
        written = read_lines(one.output_file(finished.root / "metrics/demo/outputs", "sign-off"))
        assert written == [f"{line}  P.S. {endings[one.target]}" for line in one.sentences]


def test_results_land_where_documented(finished):
    metrics = finished.root / "metrics/demo"
    summary = read_json(metrics / "summary.json")
    assert list(summary) == ["copy", "template", *LEARNED, "sign-off", "reference"]
    keys = {"accuracy", "vader", "self_bleu", "ref_bleu", "gleu", "perplexity", "unchanged"}
    keys |= {"neural_accuracy", "similarity", "corpus_perplexity", "joint"}
    assert all(set(row) == keys for row in summary.values())
    assert summary["copy"]["accuracy"] < 20 < 80 < summary["reference"]["accuracy"]
    assert "synthetic" in (metrics / "table.md").read_text()
    outputs = {path.name: len(read_lines(path)) for path in (metrics / "outputs").iterdir()}
    assert outputs == {
        f"{method}.{direction}.txt": 100
        for method in [*LEARNED, "sign-off"]
        for direction in ("negative-to-positive", "positive-to-negative")
    }
    assert "data:image/png" in (finished.root / "data/demo/report.html").read_text()
    assert finished.run("git ls-files data models") == "data/README.md\n"


def test_every_analysis_is_drawn_with_its_data(finished):
    drawn = {path.name for path in (finished.root / "plots/demo/analyses").iterdir()}
    assert drawn == {
        *("examples.md", "speed.png", "strength.png", "vader-shift.csv", "vader-shift.png"),
        *("lengths.csv", "length-correlations.csv", "lengths.png"),
        *("words.style-transformer.png", "latents.ale.png"),
        *(f"examples.{method}.md" for method in LEARNED),
        *(f"vader-shift.{method}.png" for method in LEARNED),
    }
    examples = read_lines(finished.root / "plots/demo/analyses/examples.md")
    shown = {line.split()[1] for line in examples if line.startswith("| ")}
    assert shown == {"source", *LEARNED, "sign-off"}
    sweep = read_lines(finished.root / "plots/demo/probes/style-transformer/sweep.csv")
    names, scores = zip(*(line.split(",", 1) for line in sweep[1:]), strict=True)
    assert names == ("ratio 0", "ratio 1", "default")
    assert scores[1] == scores[2]


def test_a_corpus_overrides_a_budget(finished):
    curves = (finished.root / "plots/demo/curves").iterdir()
    last_steps = {path.stem: read_lines(path)[-1].split(",")[0] for path in curves}
    assert last_steps == dict.fromkeys(["delete-transformer", *LEARNED], "6") | {"g-gst": "4"}


def test_records_name_the_commit_and_the_parameters(finished):
    commit = finished.run("git rev-parse HEAD~").strip()
    records = {path.stem: read_json(path) for path in finished.root.glob("metrics/demo/runs/*")}
    assert len(records) == 5 + 3 * 8
    assert {(one["commit"], one["uncommitted_code"]) for one in records.values()} == {
        (commit, False)
    }
    used = records["train.g-gst"]["params"]
    assert (used["corpora.demo.steps.g-gst"], used["seed"], used["profile"]) == (4, 0, "quick")
    assert used["profiles.quick.g-gst.train"]["validate_every"] == 3


def test_a_second_repro_does_nothing(finished):
    assert finished.repro() == set()
    assert finished.run("git status --porcelain") == ""


def test_one_parameter_reruns_only_what_depends_on_it_and_shows_in_every_diff(project):
    key = "profiles.quick.b-gst.train.learning_rate"
    project.set(key, 0.02)
    own = {f"{step}@demo-b-gst" for step in ("train", "transfer", "probe")}
    assert repro_as_forecast(project) == (own | SCORING, 6)

    params = json.loads(project.run("dvc params diff --json"))["params.yaml"]
    assert {name: change["new"] for name, change in params.items()} == {key: 0.02}
    metrics = json.loads(project.run("dvc metrics diff --json"))["metrics/demo/summary.json"]
    assert {name.split(".")[0] for name in metrics} == {"b-gst"}
    plots = json.loads(project.run("dvc plots diff --json"))["data"]
    points = plots["plots/demo/curves/b-gst.csv"][0]["content"]["data"]["values"]
    losses = {
        rev: {p["dev_loss"] for p in points if p["rev"] == rev} for rev in ("HEAD", "workspace")
    }
    assert losses["HEAD"] and losses["workspace"] and losses["HEAD"] != losses["workspace"]
    header = project.run("dvc exp show --csv --only-changed").splitlines()[0]
    assert key in header
    assert "b-gst.perplexity" in header


def test_decoding_retrieval_plot_and_plumbing_changes_train_only_the_edited_method(project):
    for path in ("report/plots", "methods/editor/decoding", "storage/files", "errors"):
        project.edit(f"tst/{path}.py")
    project.edit("plugins/sign-off/tst_sign_off.py")
    project.set("profiles.quick.index.retriever", "word-vectors")
    project.set("profiles.quick.index.encoder", tiny_encoder(project))
    project.set("profiles.quick.ale.transfer.step_size", 7.0)
    edited = ["editor", "sign-off", "g-gst", "ale"]
    own = {f"{step}@demo-{method}" for method in edited for step in ("transfer", "probe")}
    expected = own | SCORING | {"index@demo", "recipes@demo", "train@demo-sign-off"}
    assert repro_as_forecast(project) == (expected, len(expected))


def test_an_experiment_changes_only_the_key_that_it_names(project):
    shutil.copy(DEFAULTS, project.root / "params.yaml")
    project.run("git rm -qr --cached plots metrics/demo/splits.json && git commit -qam ours")
    project.run("dvc exp run prepare@demo -S profiles.cpu.editor.transfer.ranking.span_cost=7")
    changes = json.loads(project.run("dvc params diff --json"))["params.yaml"]
    assert list(changes) == ["profiles.cpu.editor.transfer.ranking.span_cost"]


def tiny_encoder(project):
    return read_yaml(project.root / "params.yaml")["profiles"]["quick"]["classifier"]["model"]


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("datasets", ["yelb"], "unknown dataset 'yelb'; choose from: amazon"),
        ("methods", ["bgst"], "unknown method 'bgst'; choose from: copy"),
        ("profile", "gpu", "unknown profile 'gpu'; choose from: cpu"),
    ],
)
def test_bad_params_fail_before_any_work(project, key, value, message):
    project.set(key, value)
    output = project.run("dvc repro", succeeds=False)
    assert message in output
    assert "Traceback" not in output
    assert [name.partition("@")[0] for name in stages_run(output)] == ["check"]


def test_a_users_file_is_a_private_dataset_that_dvc_watches(project):
    project.set("corpora.mine", {"own": {"path": "corpora/mine.csv"}})
    project.set("datasets", ["mine"])
    rows = [f"Text {n}.,{'ab'[n % 2]}/c" for n in range(120)]
    for count in (60, 120):
        write_lines(project.root / "corpora/mine.csv", ["text,style", *rows[:count]])
        project.run("dvc repro prepare@mine")
        splits = read_json(project.root / "metrics/mine/splits.json")
        assert splits["test"] == {"a_c": count / 20, "b_c": count / 20}
    assert read_json(project.root / "data/mine/traits.json")["private"]


def test_tst_train_and_the_pipeline_make_the_same_model(project):
    rows = [f"{line.capitalize()},{style}" for style, lines in toy.CORPUS.items() for line in lines]
    write_lines(project.root / "corpora/mine.csv", ["text,style", *rows])
    project.set("corpora.mine", {"own": {"path": "corpora/mine.csv"}})
    project.set("datasets", ["mine"])
    project.set("seed", 5)
    # The classifier's steps are still the default, which both must lower alike.
    assert "classifier: 60 steps, which is enough" in project.run("dvc repro transfer@mine-g-gst")
    options = "--method g-gst --profile quick --seed 5 --params params.yaml"
    project.run(f"python -m tst train corpora/mine.csv --out made {options}")
    folders = project.root / "made", project.root / "models/mine/g-gst"
    ours, theirs = (read_json(folder / "model.json") for folder in folders)
    # Only `tst train` adds held-out scores, which the card repeats. `files` has every file's hash.
    del ours["files"]["README.md"], theirs["files"]["README.md"]
    assert ours | {"scores": None} == theirs | {"scores": None}
    assert len(ours["files"]) > 20


def test_push_and_pull_with_a_folder_remote(project, tmp_path):
    project.run(f"dvc remote add --default folder '{tmp_path / 'remote'}' && dvc push")
    project.run(f"git commit -qam remote && git clone -q . '{tmp_path / 'clone'}'")
    clone = Project(tmp_path / "clone")
    clone.run("dvc pull")
    assert digest_files_in(clone.root / "models") == digest_files_in(project.root / "models")
    assert clone.repro() == set()


def test_a_clone_without_models_scores_the_same_and_trains_no_method(finished, tmp_path):
    finished.run(f"git clone -q . '{tmp_path / 'clone'}'")
    clone = Project(tmp_path / "clone")
    (clone.root / "metrics/demo/summary.json").unlink()
    shutil.rmtree(clone.root / "plots/demo/analyses")
    clone.set("datasets", ["yelp"])
    written = (clone.root / "params.yaml").stat().st_mtime_ns
    assert "fluency-judge: 2 steps" in clone.run("python -m scripts.score --dataset demo")
    assert (clone.root / "params.yaml").stat().st_mtime_ns == written
    made = {path.name for path in (clone.root / "models/demo").iterdir()}
    assert made == {"fasttext-judge", "neural-judges", "markers"}
    changed = set(clone.run("git diff --name-only").split()) - {"metrics/demo/times.json"}
    assert changed == {"metrics/demo/scoring.json", "params.yaml"}
    clone.set("judges.neural.fluency_tuning", None)
    clone.run("python -m scripts.score --dataset demo")
    assert read_json(clone.root / "models/demo/neural-judges/kinds.json") == ["style-judge"]


def test_a_method_refuses_inputs_other_than_those_in_its_recipe(project):
    write_lines(project.root / "data/demo/contents/counts.json", ["{}"])
    printed = project.run("dvc repro --force --single-item train@demo-b-gst", succeeds=False)
    assert "inputs of train.b-gst differ from its recipe" in printed


def test_seeds_are_averaged_and_leave_the_pipeline_as_it_was(project):
    command = "python -m scripts.seeds --methods copy,ale --seeds 0,5"
    header, _, copy, ale, _, note = project.run(command).splitlines()
    scores = read_json(project.root / "metrics/demo/seeds.json")["scores"]
    assert scores["0"]["ale"] == read_json(project.root / "metrics/demo/summary.json")["ale"]
    first, second = (scores[seed]["ale"]["perplexity"] for seed in "05")
    cells = dict(zip(header.split(" | "), ale.split(" | "), strict=True))
    assert cells["perplexity"] == f"{(first + second) / 2:.1f} ±{abs(first - second) / 2**0.5:.1f}"
    assert first != second and "100.0 ±0.0" in copy and note.endswith("seeds 0, 5.")
    assert project.run("git status --short") == ""
    assert "different seeds" in project.run(f"{command},0", succeeds=False)
