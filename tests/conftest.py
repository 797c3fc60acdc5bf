import logging
import os
from pathlib import Path

import pytest
import torch
from hypothesis import settings

from tests import own_text, tiny_models, toy
from tests.command import tst
from tst.attributes.classifier_training import train_classifier
from tst.attributes.deleters import delete, make_deleter, select_head
from tst.attributes.language_training import train_language_model
from tst.attributes.retrieval import build_index
from tst.attributes.salience import count_markers
from tst.attributes.settings import DeleteSettings, HeadSettings, IndexSettings, SalienceSettings
from tst.corpus.benchmark import Benchmark, write_traits
from tst.corpus.splits import SPLITS, write_split
from tst.corpus.tokenize import count_words
from tst.training.budget import Budget
from tst.training.schedule import FineTuning, LanguageSettings
from tst.workflow.building import make
from tst.workflow.params import Params
from tst.workflow.workspace import Workspace

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    # The other tests expect the CPU, where a seed gives the same bytes, on any machine.
    if config.getoption("markexpr") != "cuda":
        os.environ["CUDA_VISIBLE_DEVICES"] = ""


def pytest_collection_modifyitems(items):
    # The pipeline's tests take longer than all others together, so one worker starts on them.
    items.sort(key=lambda item: item.path.name != "test_pipeline.py")
    for item in items:
        if item.get_closest_marker("cuda") and not torch.cuda.is_available():
            item.add_marker(pytest.mark.skip(reason="needs an NVIDIA GPU and `-m cuda`"))


def _required(variable, purpose):
    if not os.environ.get(variable):
        pytest.skip(f"set {variable} to {purpose}")
    return os.environ[variable]


@pytest.fixture(scope="session")
def published():
    return Path(_required("TST_PUBLISHED", "the folder of published outputs and expected.csv"))


@pytest.fixture(scope="session")
def mirror():
    return _required("TST_MIRROR", "a mirror of the upstream corpora")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TST_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def logged(caplog, monkeypatch):
    """The library's log. An earlier `tst` command in this process has sent it elsewhere."""
    log = logging.getLogger("tst")
    monkeypatch.setattr(log, "handlers", [])
    monkeypatch.setattr(log, "propagate", True)
    # `tst serve` silences this one.
    logging.getLogger("tst.api.requests").setLevel(logging.NOTSET)
    return caplog


@pytest.fixture(scope="session")
def yelp_small(mirror, tmp_path_factory):
    space = Workspace(Params({}), "yelp-small", tmp_path_factory.mktemp("yelp-small"))
    make(space, "text")
    return space.data


@pytest.fixture(scope="session")
def bert(tmp_path_factory):
    return tiny_models.save_bert(tmp_path_factory.mktemp("bert"), toy.LINES)


@pytest.fixture(scope="session")
def gpt2(tmp_path_factory):
    return tiny_models.save_gpt2(tmp_path_factory.mktemp("gpt2"), toy.LINES)


@pytest.fixture(scope="session")
def gpt1(tmp_path_factory):
    return tiny_models.save_gpt1(tmp_path_factory.mktemp("gpt1"), toy.LINES)


@pytest.fixture(scope="session")
def t5(tmp_path_factory):
    return tiny_models.save_t5(tmp_path_factory.mktemp("t5"), toy.LINES)


@pytest.fixture(scope="session")
def bart(tmp_path_factory):
    return tiny_models.save_bart(tmp_path_factory.mktemp("bart"), toy.TYPED_LINES)


@pytest.fixture(scope="session")
def llama(tmp_path_factory):
    return tiny_models.save_chat_model(tmp_path_factory.mktemp("llama"), toy.LINES)


@pytest.fixture(scope="session", params=["gpt2", "gpt1"])
def language_model(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def artefacts(tmp_path_factory, bert):
    """Everything that methods share, made from the toy corpus."""
    folder = tmp_path_factory.mktemp("artefacts")
    names = ("tokens", "classifier", "markers", "deleter", "contents", "index", "head")
    paths = {name: folder / name for name in names}
    tokens, classifier, markers, deleter, contents, index, head = paths.values()
    for split in SPLITS:
        write_split(tokens, split, toy.CORPUS)
    paths["lexicon"], paths["traits"] = folder / "lexicon", folder / "traits.json"
    write_traits(paths["traits"], Benchmark([], sentiment=False, synthetic=True))
    count_words(tokens, paths["lexicon"])
    count_markers(tokens, SalienceSettings(threshold=15, markers_per_style=100), markers)
    train_classifier(
        tokens, Budget(FineTuning(**toy.fine_tuning(bert))), 0, folder / "work", classifier
    )
    paths["language-model"], language = folder / "language-model", LanguageSettings(**toy.LANGUAGE)
    train_language_model(
        tokens, classifier, Budget(language), 0, folder / "work", paths["language-model"]
    )
    choice = HeadSettings(sentences_per_style=20, share=0.25, smoothing=0.1)
    select_head(tokens, classifier, choice, 0, head, folder / "heads.csv")
    rule = DeleteSettings(
        deleter="transformer", rule="1/2/3", gamma=0.25, sentences_per_style=None, min_confidence=0
    )
    make_deleter(head, markers, rule, deleter)
    delete(tokens, classifier, deleter, rule, 0, contents)
    build_index(contents, IndexSettings(retriever="tfidf", encoder=bert, glove_file=None), index)
    return paths


@pytest.fixture(scope="session")
def own_files(tmp_path_factory, bert, gpt2, t5):
    folder = tmp_path_factory.mktemp("own")
    own_text.write_own_files(folder, bert, gpt2, t5)
    return folder


@pytest.fixture
def known_speed(monkeypatch):
    """Forecasts then depend on no measurement."""
    monkeypatch.setattr("tst.api.costs.operations_per_second", lambda: 1e10)


@pytest.fixture(scope="session")
def own_model(own_files):
    """A folder that was moved after `tst train`, and what the command printed."""
    options = f"--method style-transformer --params {own_files}/params.yaml"
    outcome = tst(f"train {own_files}/data.csv --out {own_files}/model {options}")
    return (own_files / "model").rename(own_files / "moved"), outcome
