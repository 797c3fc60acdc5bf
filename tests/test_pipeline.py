"""The real dvc.yaml, end to end, on the demo corpus with tiny models."""

import json
import shutil

import pytest

from tests.project import LEARNED, Project, make_project, stages_run, tiny_params
from tst.config import read_yaml
from tst.storage.digests import digest_files_in
from tst.storage.files import read_json, read_lines, write_lines


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    params = tiny_params(tmp_path_factory.mktemp("models"))
    project = make_project(tmp_path_factory.mktemp("project"), params)
    project.repro()
    project.run("git add . && git commit -qm results")
    return project


@pytest.fixture
def project(finished, tmp_path):
    return Project(shutil.copytree(finished.root, tmp_path / "copy"))


def test_results_land_where_documented(finished):
    metrics = finished.root / "metrics/demo"
    summary = read_json(metrics / "summary.json")
    assert list(summary) == ["copy", "template", *LEARNED, "reference"]
    keys = {"accuracy", "vader", "self_bleu", "ref_bleu", "gleu", "perplexity", "unchanged"}
    keys |= {"neural_accuracy", "similarity", "corpus_perplexity", "joint"}
    assert all(set(row) == keys for row in summary.values())
    assert summary["copy"]["accuracy"] < 20 < 80 < summary["reference"]["accuracy"]
    assert "synthetic" in (metrics / "table.md").read_text()
    outputs = {path.name: len(read_lines(path)) for path in (metrics / "outputs").iterdir()}
    assert outputs == {
        f"{method}.{direction}.txt": 100
        for method in LEARNED
        for direction in ("negative-to-positive", "positive-to-negative")
    }
    assert "data:image/png" in (finished.root / "data/demo/report.html").read_text()
    assert finished.run("git ls-files data models") == ""


def test_every_analysis_is_drawn_with_its_data(finished):
    drawn = {path.name for path in (finished.root / "plots/demo/analyses").iterdir()}
    assert drawn == {
        *("examples.md", "strength.png", "vader-shift.csv", "vader-shift.png"),
        *("lengths.csv", "length-correlations.csv", "lengths.png"),
        *("words.style-transformer.png", "latents.ale.png"),
        *(f"examples.{method}.md" for method in LEARNED),
        *(f"vader-shift.{method}.png" for method in LEARNED),
    }
    examples = read_lines(finished.root / "plots/demo/analyses/examples.md")
    assert {line.split()[1] for line in examples if line.startswith("| ")} == {"source", *LEARNED}
    sweep = read_lines(finished.root / "plots/demo/probes/style-transformer/sweep.csv")
    names, scores = zip(*(line.split(",", 1) for line in sweep[1:]), strict=True)
    assert names == ("ratio 0", "ratio 1", "default")
    assert scores[1] == scores[2]


def test_a_corpus_overrides_a_budget(finished):
    curves = (finished.root / "plots/demo/curves").iterdir()
    last_steps = {path.stem: read_lines(path)[-1].split(",")[0] for path in curves}
    assert last_steps == dict.fromkeys(["delete-transformer", *LEARNED], "6") | {"g-gst": "4"}


def test_records_name_the_commit_and_the_parameters_that_dvc_tracks(finished):
    locked = read_yaml(finished.root / "dvc.lock")["stages"]
    commit = finished.run("git rev-parse HEAD~").strip()
    records = list((finished.root / "metrics/demo/runs").iterdir())
    assert len(records) == 5 + 3 * 7
    for path in records:
        step, _, method = path.stem.partition(".")
        stage = locked[f"{step}@demo-{method}" if method else f"{step}@demo"]
        record = read_json(path)
        assert record["params"] == stage.get("params", {}).get("params.yaml", {})
        assert (record["commit"], record["uncommitted_code"]) == (commit, False)


def test_a_second_repro_does_nothing(finished):
    assert finished.repro() == set()
    assert finished.run("git status --porcelain") == ""


def test_one_parameter_reruns_only_what_depends_on_it_and_shows_in_every_diff(project):
    key = "profiles.quick.b-gst.train.learning_rate"
    project.set(key, 0.02)
    own = {f"{step}@demo-b-gst" for step in ("train", "package", "transfer", "probe")}
    shared = {f"{step}@demo" for step in ("collect", "evaluate", "analyse", "report", "page")}
    assert project.repro() == own | shared | {"check"}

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


def test_decoding_retrieval_and_plot_changes_train_nothing(project):
    project.edit("tst/report/heads_plot.py")
    project.edit("tst/methods/baselines/copy.py")
    project.set("profiles.quick.index.retriever", "word-vectors")
    project.set("profiles.quick.index.encoder", tiny_encoder(project))
    project.set("profiles.quick.g-gst.transfer.beams", 1)
    project.set("profiles.quick.ale.transfer.step_size", 7.0)
    ran = project.repro()
    assert {name for name in ran if name.startswith("train")} == {"train@demo-copy"}
    assert {"index@demo", "transfer@demo-g-gst", "transfer@demo-ale", "report@demo"} <= ran
    assert not {"transfer@demo-b-gst", "delete@demo"} & ran


def tiny_encoder(project):
    return read_yaml(project.root / "params.yaml")["profiles"]["quick"]["classifier"]["model"]


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("datasets", ["yelb"], "unknown dataset 'yelb'; choose from: amazon"),
        ("methods", ["bgst"], "unknown method 'bgst'; choose from: copy"),
        ("profile", "gpu", "unknown profile 'gpu'; choose from: quick"),
    ],
)
def test_bad_params_fail_before_any_work(project, key, value, message):
    project.set(key, value)
    output = project.run("dvc repro", succeeds=False)
    assert message in output
    assert "Traceback" not in output
    assert stages_run(output) == {"check"}


def test_a_users_file_is_a_private_dataset_that_dvc_watches(project):
    corpus = read_yaml(project.root / "params.yaml")["corpora"]["demo"]
    project.set("corpora.mine", corpus | {"own": {"path": "corpora/mine.csv"}})
    project.set("datasets", ["mine"])
    rows = [f"Text {n}.,{'ab'[n % 2]}/c" for n in range(120)]
    for count in (60, 120):
        write_lines(project.root / "corpora/mine.csv", ["text,style", *rows[:count]])
        project.run("dvc repro published@mine")
        splits = read_json(project.root / "metrics/mine/splits.json")
        assert splits["test"] == {"a_c": count / 20, "b_c": count / 20}
    assert read_json(project.root / "data/mine/traits.json")["private"]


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
    clone.run("python -m scripts.score --dataset demo")
    assert read_yaml(clone.root / "params.yaml")["datasets"] == ["yelp"]
    made = {path.name for path in (clone.root / "models/demo").iterdir()}
    assert made == {"fasttext-judge", "neural-judges", "markers"}
    assert clone.run("git diff --name-only metrics plots").split() == ["metrics/demo/scoring.json"]
