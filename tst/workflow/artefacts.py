"""Lists every artefact: where it lies, what it needs, what builds it and with which settings.

`tst train` and `make score` walk this table, and the pipeline's stages build its rows. A test holds
it against dvc.yaml.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from tst.attributes.settings import DeleteSettings, HeadSettings, IndexSettings, SalienceSettings
from tst.config import describe_unknown
from tst.corpus.catalog import OwnSource
from tst.errors import TstError
from tst.evaluation.settings import FastTextSettings
from tst.methods.interface import TRAINED
from tst.methods.registry import find_method
from tst.workflow.params import SHARED_BLOCKS

if TYPE_CHECKING:
    from tst.workflow.workspace import Workspace


@dataclass(frozen=True)
class Artefact:
    """A builder is called as `builder(*paths of needs, **settings, out=path)`."""

    path: str  # {} is the dataset
    stage: str  # the one in dvc.yaml that builds it
    needs: tuple[str, ...] = ()
    builder: str = ""
    settings: Callable[["Workspace"], dict[str, Any]] = lambda _: {}
    # One that trains is also given `checkpoint_root`.
    networks: Literal["none", "run", "trained"] = "none"
    # In place of a builder: that artefact's writes this one too, to its argument `<name>_out`.
    made_with: str = ""
    # For a method's artefacts, whose needs vary: the builder gets their paths as one dict.
    by_name: bool = False
    # The method's own functions that the builder runs.
    also_runs: tuple[str, ...] = ()


SHARED = {
    "raw": Artefact(
        "data/{}/raw",
        stage="download",
        builder="tst.corpus.prepare:fetch_corpus",
        settings=lambda space: {"source": space.source},
    ),
    "text": Artefact(
        "data/{}/text",
        stage="prepare",
        needs=("raw",),
        builder="tst.corpus.prepare:prepare_corpus",
        settings=lambda space: {"source": space.source},
    ),
    "pairs": Artefact("data/{}/pairs", stage="prepare", made_with="text"),
    "test": Artefact("data/{}/test", stage="prepare", made_with="text"),
    "traits": Artefact("data/{}/traits.json", stage="prepare", made_with="text"),
    "splits": Artefact("metrics/{}/splits.json", stage="prepare", made_with="text"),
    "published": Artefact(
        "data/{}/published",
        stage="prepare",
        needs=("test",),
        builder="tst.corpus.prepare:download_published",
        settings=lambda space: {"source": space.source},
    ),
    "tokens": Artefact(
        "data/{}/tokens",
        stage="tokenize",
        needs=("text",),
        builder="tst.corpus.tokenize:tokenize_splits",
    ),
    "statistics": Artefact("metrics/{}/corpus.json", stage="tokenize", made_with="tokens"),
    "lexicon": Artefact(
        "models/{}/lexicon",
        stage="tokenize",
        needs=("text",),
        builder="tst.corpus.tokenize:count_words",
    ),
    "markers": Artefact(
        "models/{}/markers",
        stage="tokenize",
        needs=("tokens",),
        builder="tst.attributes.salience:count_markers",
        settings=lambda space: {"settings": space.corpus(SalienceSettings, "salience")},
    ),
    "fasttext-judge": Artefact(
        "models/{}/fasttext-judge",
        stage="train_judges",
        needs=("text",),
        builder="tst.evaluation.fasttext_judge:train_judge",
        settings=lambda space: {
            "settings": space.params.get(FastTextSettings, "judges", "fasttext"),
            "may_raise_epochs": not space.params.is_chosen("judges", "fasttext", "epochs"),
        },
    ),
    "neural-judges": Artefact(
        "models/{}/neural-judges",
        stage="tune_judges",
        needs=("text", "traits"),
        builder="tst.evaluation.tuning:tune_judges",
        settings=lambda space: {
            "budgets": space.judge_budgets(),
            "has_sentiment_model": bool(space.neural_judges.sentiment_model),
        },
        networks="trained",
    ),
    "classifier": Artefact(
        "models/{}/classifier",
        stage="train_classifier",
        needs=("tokens",),
        builder="tst.attributes.classifier_training:train_classifier",
        settings=lambda space: {"budget": space.classifier_budget(), "seed": space.seed},
        networks="trained",
    ),
    "language-model": Artefact(
        "models/{}/language-model",
        stage="train_language_model",
        needs=("tokens", "classifier"),
        builder="tst.attributes.language_training:train_language_model",
        settings=lambda space: {"budget": space.language_budget(), "seed": space.seed},
        networks="trained",
    ),
    "head": Artefact(
        "data/{}/head.json",
        stage="delete",
        needs=("tokens", "classifier"),
        builder="tst.attributes.deleters:select_head",
        settings=lambda space: {
            "settings": space.profile(HeadSettings, "head"),
            "seed": space.seed,
        },
        networks="run",
    ),
    "heads": Artefact("data/{}/heads.csv", stage="delete", made_with="head"),
    "deleter": Artefact(
        "models/{}/deleter",
        stage="delete",
        needs=("head", "markers"),
        builder="tst.attributes.deleters:make_deleter",
        settings=lambda space: {"settings": space.profile(DeleteSettings, "delete")},
    ),
    "contents": Artefact(
        "data/{}/contents",
        stage="delete",
        needs=("tokens", "classifier", "deleter"),
        builder="tst.attributes.deleters:delete",
        settings=lambda space: {
            "settings": space.profile(DeleteSettings, "delete"),
            "seed": space.seed,
            "may_lower_confidence": space.may_adjust("delete", "min_confidence"),
        },
        networks="run",
    ),
    "index": Artefact(
        "models/{}/index",
        stage="index",
        needs=("contents",),
        builder="tst.attributes.retrieval:build_index",
        settings=lambda space: {"settings": space.profile(IndexSettings, "index")},
        networks="run",
    ),
    "examples": Artefact(
        "data/{}/examples",
        stage="teach",
        needs=("text", "pairs"),
        builder="tst.methods.prompted.corpus:gather_examples",
        settings=lambda space: {
            "given": space.examples,
            "is_wanted": space.is_wanted("examples"),
            # A benchmark's pairs stay hidden from the methods that claim to need none.
            "uses_pairs": isinstance(space.source, OwnSource),
        },
    ),
    "taught-pairs": Artefact(
        "data/{}/taught-pairs",
        stage="teach",
        needs=("text", "examples"),
        builder="tst.methods.distilled.teaching:teach",
        settings=lambda space: {"settings": space.teaching(), "to": space.to},
        networks="run",
    ),
}
SHARED_STAGES = tuple(dict.fromkeys(row.stage for row in SHARED.values()))
# What a method may declare. The test set and the judges are not among them.
FOR_METHODS = (
    "text",
    "pairs",
    "tokens",
    "lexicon",
    "markers",
    "classifier",
    "language-model",
    "deleter",
    "contents",
    "index",
    "examples",
    "taught-pairs",
)


def artefacts_of(name: str) -> dict[str, Artefact]:
    """Return the rows of the method `name`: its weights, its model folder and its rewrites."""
    method, trained, model = find_method(name), f"{TRAINED}.{name}", f"model.{name}"
    if name in (*SHARED, *SHARED_BLOCKS):
        raise TstError(f"A method cannot be called {name}: a shared step or artefact is.")
    for needed in (*method.inputs, *method.parts):
        if needed not in FOR_METHODS:
            raise TstError(f"The method {name}: {describe_unknown('input', needed, FOR_METHODS)}")
    return {
        trained: Artefact(
            f"data/{{}}/trained/{name}",
            stage=f"train.{name}",
            needs=method.inputs,
            builder="tst.methods.training:train_method",
            settings=lambda space: {
                "name": name,
                "function": method.train,
                "budget": space.method_budget(name),
                "seed": space.seed,
                "to": space.to,
            },
            networks="trained",
            by_name=True,
            also_runs=(method.train,) if method.train else (),
        ),
        model: Artefact(
            f"models/{{}}/{name}",
            stage=f"transfer.{name}",
            needs=(*method.parts, trained),
            builder="tst.methods.model:package",
            settings=lambda space: {
                "settings": space.method_block(method.transfer_settings, name, "transfer")
            },
            by_name=True,
        ),
        f"rewrites.{name}": Artefact(
            f"data/{{}}/rewrites/{name}",
            stage=f"transfer.{name}",
            needs=(model, "test"),
            builder="tst.methods.model:transfer_test_set",
            networks="run",
            also_runs=(method.load,),
        ),
    }


def find_artefact(name: str) -> Artefact:
    """Return the row of a shared artefact, or of a method's such as `model.editor`."""
    method = name.partition(".")[2]
    return (artefacts_of(method) if method else SHARED)[name]


def built_by(stage: str) -> list[str]:
    """Return the artefacts that a stage such as `delete` or `train.ale` builds, in order."""
    method = stage.partition(".")[2]
    rows = artefacts_of(method) if method else SHARED
    return [name for name, row in rows.items() if row.stage == stage and row.builder]


def building_order(*wanted: str) -> list[str]:
    """Return the artefacts whose builders must run to make `wanted`, each after what it needs."""
    order: dict[str, None] = {}
    for name in wanted:
        name = find_artefact(name).made_with or name
        order |= dict.fromkeys([*building_order(*find_artefact(name).needs), name])
    return list(order)
