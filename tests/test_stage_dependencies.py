"""dvc.yaml must name exactly the code that each stage imports, and imports must point one way."""

import ast
import json
import subprocess
import sys

import pytest

from tst.config import read_yaml
from tst.methods.registry import METHODS, find_method
from tst.storage.source_code import ROOT, imported_files

STAGES = {
    name: stage.get("do", stage) for name, stage in read_yaml(ROOT / "dvc.yaml")["stages"].items()
}
LAYERS = [
    {"errors"},
    {"__init__"},
    {"config", "text", "storage"},
    {"training", "corpus"},
    {"attributes"},
    {"methods", "evaluation"},
    {"analysis", "report", "survey"},
    {"workflow"},
    {"api"},
    {"cli"},
    {"__main__"},
]
# Forks for each module, so that the libraries load once and the project's modules afresh.
SHOW_LOADED_FILES = """
import importlib, json, os, sys
import accelerate, pandas, sklearn.feature_extraction.text, transformers.modeling_utils
for module in sys.argv[1:]:
    if os.fork() == 0:
        importlib.import_module(module)
        ours = [m for n, m in sys.modules.items() if n.split(".")[0] in ("tst", "stages")]
        print(json.dumps([os.path.relpath(m.__file__) for m in ours]), flush=True)
        os._exit(0)
    os.wait()
"""


def module_of(stage):
    python, flag, module, *_ = stage["cmd"].split()
    # Run as a file, a script in a queued experiment would import the original checkout's library.
    assert (python, flag) == ("python", "-m")
    return module


def code_of(function):
    return set(imported_files(function.partition(":")[0]))


@pytest.mark.parametrize("name", STAGES)
def test_a_stage_depends_on_exactly_what_it_imports(name):
    imported, deps = imported_files(module_of(STAGES[name])), STAGES[name]["deps"]
    covered = {path for path in imported for dep in deps if f"{path}/".startswith(f"{dep}/")}
    assert set(imported) - covered == set(), "missing from deps"
    assert {dep for dep in deps if dep.endswith(".py")} - covered == set(), "spare in deps"


@pytest.mark.skipif(sys.platform != "linux", reason="forks after loading torch")
def test_python_loads_no_file_that_the_analysis_missed():
    modules = [module_of(stage) for stage in STAGES.values()]
    for method in map(find_method, METHODS):
        modules += [method.train.partition(":")[0], method.load.partition(":")[0]]
    modules = list(dict.fromkeys(modules))
    output = subprocess.check_output([sys.executable, "-c", SHOW_LOADED_FILES, *modules], cwd=ROOT)
    for module, line in zip(modules, output.splitlines(), strict=True):
        assert set(json.loads(line)) <= set(imported_files(module)), module


def test_training_depends_on_no_decoding_no_registry_and_no_test_set():
    training = code_of(find_method("b-gst").train) | set(STAGES["train"]["deps"])
    for unrelated in (
        "beam_search",
        "rewriting",
        "spelling",
        "transfer_settings",
        "registry",
        "baselines",
    ):
        assert not [path for path in training if unrelated in path]
    readers = {n for n, stage in STAGES.items() if any(d.endswith("/test") for d in stage["deps"])}
    assert readers == {"assess_classifier", "published", "transfer", "evaluate", "analyse", "page"}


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
