"""dvc.yaml must agree with the table of artefacts and cover the code that each stage runs."""

import ast
import json
import subprocess
import sys

import pytest

from stages.recipes import shared_inputs
from stages.settings import stage_names
from tst.config import read_yaml
from tst.methods.registry import OUR_METHODS, find_method
from tst.storage.digests import PLUMBING, ROOT, code_behind
from tst.workflow.artefacts import FOR_METHODS, SHARED, artefacts_of, built_by, find_artefact
from tst.workflow.building import modules_of
from tst.workflow.params import Params
from tst.workflow.workspace import Workspace

STAGES = {
    name: stage.get("do", stage) for name, stage in read_yaml(ROOT / "dvc.yaml")["stages"].items()
}
LAYERS = [
    {"errors"},
    {"__init__"},
    {"config", "storage", "watchdog"},
    {"tables", "text"},
    {"training", "corpus"},
    {"attributes", "chat"},
    {"methods", "evaluation"},
    {"analysis", "report", "survey"},
    {"workflow"},
    {"api"},
    {"serve"},
    {"cli"},
    {"__main__"},
]
# Forks for each module, so that the libraries load once and the project's modules afresh.
SHOW_LOADED_FILES = """
import importlib, json, os, sys
import accelerate, pandas, sklearn.feature_extraction.text, transformers.modeling_utils
import sklearn.linear_model
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
for module in sys.argv[1:]:
    if os.fork() == 0:
        importlib.import_module(module)
        ours = [m for n, m in sys.modules.items() if n.split(".")[0] in ("tst", "stages")]
        print(json.dumps([os.path.relpath(m.__file__) for m in ours]), flush=True)
        os._exit(0)
    os.wait()
"""


def listed(step, part, method="ale"):
    """A stage's deps or outs, with {} for the dataset."""
    names = [one if isinstance(one, str) else next(iter(one)) for one in STAGES[step].get(part, [])]
    names = [name.replace("${item.method}", method) for name in names]
    return [name.replace("${item.dataset}", "{}").replace("${item}", "{}") for name in names]


def modules_run_by(step):
    python, flag, script, *_ = STAGES[step]["cmd"].split()
    # Run as a file, a script in a queued experiment would import the original checkout's library.
    assert (python, flag) == ("python", "-m")
    return [script, *modules_of(*built_by(step))]


def covers(dep, path):
    return f"{path}/".startswith(f"{dep}/")


def test_the_stages_are_those_that_check_writes_settings_for():
    names = stage_names(Workspace(Params({}, {("methods",): ["ale"]}), "demo"))
    assert {name.partition(".")[0] for name in names} == set(STAGES) - {"check"}
    for name in names:
        assert listed(name.partition(".")[0], "deps")[0] == f"data/{{}}/settings/{name}.json"


@pytest.mark.parametrize("name", [*SHARED, *(row for m in OUR_METHODS for row in artefacts_of(m))])
def test_an_artefacts_stage_makes_it_and_depends_on_what_it_needs(name):
    artefact = find_artefact(name)
    step, _, method = artefact.stage.partition(".")
    assert step in STAGES[step]["cmd"].replace(".", " ").split()
    assert artefact.path in listed(step, "outs", method)
    known = listed(step, "deps", method) + listed(step, "outs", method)
    if method:
        assert f"data/{{}}/recipes/{artefact.stage}.json" in known
        known += [SHARED[needed].path for needed in shared_inputs(artefact.stage)]
    assert [needed for needed in artefact.needs if find_artefact(needed).path not in known] == []


@pytest.mark.parametrize("step", sorted({row.stage for row in SHARED.values()}))
def test_a_building_stage_lists_no_data_that_the_table_does_not(step):
    rows = [row for row in SHARED.values() if row.stage == step]
    allowed = {row.path for row in rows} | {SHARED[one].path for row in rows for one in row.needs}
    allowed |= {f"data/{{}}/{folder}/{step}.json" for folder in ("settings", "runs")}
    data = [path for path in listed(step, "deps") + listed(step, "outs") if "{}" in path]
    assert set(data) <= allowed


def test_recipes_are_written_again_when_anything_that_a_method_may_use_changes():
    assert {SHARED[name].path for name in FOR_METHODS} | {"tst"} <= set(listed("recipes", "deps"))


@pytest.mark.parametrize("step", STAGES)
def test_each_import_is_a_dependency_or_plumbing(step):
    imported = code_behind(*modules_run_by(step))
    deps = [dep for dep in listed(step, "deps") if dep.startswith(("tst", "stages"))]
    assert [path for path in imported if not any(covers(dep, path) for dep in deps)] == []
    if "tst" not in deps:
        assert [dep for dep in deps if not any(covers(dep, path) for path in imported)] == []


@pytest.mark.skipif(sys.platform != "linux", reason="forks after loading torch")
def test_python_loads_no_file_that_the_analysis_missed():
    rows = [name for method in OUR_METHODS for name in artefacts_of(method)]
    rows += [name for name, row in SHARED.items() if row.builder]
    modules = list(dict.fromkeys(one.partition(":")[0] for one in modules_of(*rows)))
    output = subprocess.check_output([sys.executable, "-c", SHOW_LOADED_FILES, *modules], cwd=ROOT)
    for module, line in zip(modules, output.splitlines(), strict=True):
        loaded = {path for path in json.loads(line) if not path.startswith(PLUMBING)}
        missed = loaded - set(code_behind(module))
        assert [path for path in missed if not path.endswith("__init__.py")] == [], module


def test_no_package_hides_code_in_its_init():
    """Those files are no dependency."""
    for path in [*ROOT.glob("tst/*/**/__init__.py"), ROOT / "stages/__init__.py"]:
        assert len(ast.parse(path.read_bytes()).body) == 1, path


@pytest.mark.parametrize("method", OUR_METHODS)
def test_training_depends_on_no_decoding_plot_or_other_method(method):
    paths = list(code_behind(*modules_of(f"trained.{method}")))
    unrelated = ["decoding", "beam_search", "declaration", "passages", "typesetting", "report/"]
    assert [path for path in paths if any(word in path for word in unrelated)] == []
    own = find_method(method).load.split(".")[2]
    packages = {path.split("/")[2] for path in paths if path.startswith("tst/methods/")}
    # Its student is paired's, and it notes which of prompted's examples the teacher had.
    also = {"distilled", "prompted"} if method == "distilled" else set()
    assert packages <= {own, *also, "seq2seq", "training.py", "words.py"}


def test_only_stages_that_score_read_the_test_set():
    readers = {step for step in STAGES if "data/{}/test" in listed(step, "deps")}
    assert readers == {"assess_classifier", "transfer", "evaluate", "report"}


def test_imports_point_one_way():
    """Packages in one layer, such as methods and the judges, do not import each other."""
    layer_of = {package: number for number, layer in enumerate(LAYERS) for package in layer}
    for path in (ROOT / "tst").rglob("*.py"):
        own = path.relative_to(ROOT).with_suffix("").parts[1]
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    top, *rest = f"{getattr(node, 'module', '')}.{alias.name}".strip(".").split(".")
                    assert top not in ("dvc", "stages", "scripts"), path
                    if top == "tst" and rest[0] != own:
                        assert layer_of[rest[0]] < layer_of[own], path
