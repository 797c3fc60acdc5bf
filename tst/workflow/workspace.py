"""Gives one corpus's paths and typed parameters to whatever builds its artefacts."""

from pathlib import Path
from typing import TypeVar

from tst.config import Settings, describe_unknown, parse
from tst.corpus.catalog import Dataset, OwnSource, find_dataset
from tst.corpus.labelled import read_examples
from tst.errors import TstError
from tst.evaluation.settings import NeuralJudgeSettings
from tst.methods.distilled.settings import Teaching
from tst.methods.registry import find_method
from tst.tables.table import fold
from tst.tables.user_file import FileOptions
from tst.training.budget import FROM_SCRATCH, JUDGE, PRETRAINED, Budget
from tst.training.hardware import Hardware
from tst.training.schedule import FineTuning, LanguageSettings
from tst.workflow.artefacts import find_artefact
from tst.workflow.params import Key, Params

T = TypeVar("T")
S = TypeVar("S", bound=Settings)
# Our profiles are sized for large corpora. On a user's own, these defaults may be lowered.
_ADJUSTABLE = ("steps", "pretraining_steps", "validate_every", "min_count")


class Workspace:
    """One corpus under `root`, which is the project or the scratch folder of `tst train`."""

    def __init__(self, params: Params, dataset: str, root: Path = Path()) -> None:
        self.params: Params = params
        self.dataset, self.root = dataset, root
        self.data, self.models = root / "data" / dataset, root / "models" / dataset
        self.metrics, self.plots = root / "metrics" / dataset, root / "plots" / dataset
        self.checkpoints = root / ".checkpoints" / dataset

    def path(self, artefact: str) -> Path:
        """Return where an artefact of the table lies, whether or not it has been built."""
        return self.root / find_artefact(artefact).path.format(self.dataset)

    def profile(self, kind: type[T], *key: str) -> T:
        """Return the value at `key` in the chosen profile."""
        return self.params.get(kind, *self._in_profile(*key))

    def corpus(self, kind: type[T], *key: str) -> T:
        """Return the value at `key` in this corpus's block."""
        return self.params.get(kind, "corpora", self.dataset, *key)

    def method_block(self, kind: type[T], method: str, part: str) -> T:
        """Return a method's `train`, `transfer` or `sweep`. One that is left out is empty."""
        key = self._in_profile(method, part)
        given = self.params.find(*key)
        block = parse(kind, {} if given is None else given, ".".join(key))
        if isinstance(block, Settings) and block.model_dump() != block.model_dump(mode="json"):
            raise TstError(f"{kind.__name__} may hold only JSON's types, since a model saves it.")
        return block

    @property
    def seed(self) -> int:
        seed = self.params.get(int, "seed")
        if not 0 <= seed < 2**32:
            raise TstError(f"The seed must be between 0 and 2**32 - 1, not {seed}.")
        return seed

    @property
    def hardware(self) -> Hardware:
        return self.params.get(Hardware, "hardware")

    @property
    def methods(self) -> list[str]:
        return self.params.get(list[str], "methods")

    @property
    def source(self) -> Dataset | OwnSource:
        """The corpus's entry in the catalog, or the user's file."""
        return self.corpus(OwnSource, "own") if self._is_own else find_dataset(self.dataset)

    @property
    def neural_judges(self) -> NeuralJudgeSettings:
        """The neural judges' settings, with this corpus's changes."""
        block = self.params.get(dict, "judges", "neural") | self.corpus(dict, "judges")
        return parse(NeuralJudgeSettings, block, "judges.neural")

    @property
    def may_show_text(self) -> bool:
        """Whether a few of the corpus's own sentences may go into git, as examples."""
        return not (self.source.private or getattr(self.source, "offensive", False))

    @property
    def to(self) -> str | None:
        """The only style that models learn to write, or None for all."""
        key = "corpora", self.dataset, "to"
        style = parse(str, self.params.find(*key) or "", ".".join(key))
        return fold(style) or None

    @property
    def examples(self) -> list[dict[str, str]]:
        """The user's example pairs for a chat model, if they gave a file of them."""
        path = self.params.find("corpora", self.dataset, "examples")
        if not (path and self.is_wanted("examples")):
            return []
        options = FileOptions(getattr(self.source, "encoding", None), are_shared=True)
        return read_examples(Path(path), options)

    def is_wanted(self, artefact: str) -> bool:
        """Tell whether any of the listed methods trains on `artefact`."""
        return any(artefact in find_method(name).inputs for name in self.methods)

    def teaching(self) -> Teaching | None:
        """Return the teacher's settings, or None if no listed method learns from one."""
        if not self.is_wanted("taught-pairs"):
            return None
        settings = self.method_block(Teaching, "distilled", "teach")
        key = self._key_of_steps("teach", self._in_profile("distilled", "teach", "sentences"))
        changed = settings.model_dump() | {"sentences": self.params.find(*key)}
        return parse(Teaching, changed, ".".join(key))

    def may_adjust(self, *key: str) -> bool:
        """Tell whether the profile's value at `key` is only a default, on a user's own corpus."""
        return self._is_own and not self.params.is_chosen(*self._in_profile(*key))

    def method_budget(self, method: str) -> Budget[Settings]:
        """Return a method's training settings."""
        settings = self.method_block(find_method(method).train_settings, method, "train")
        return self._budget(settings, method, "train")

    def classifier_budget(self) -> Budget[FineTuning]:
        """Return the Delete Transformer's training settings."""
        return self._budget(self.profile(FineTuning, "classifier"), "classifier")

    def language_budget(self) -> Budget[LanguageSettings]:
        """Return the language model's training settings. Its default steps fit any corpus."""
        key = self._in_profile("language_model", "steps")
        adjustable = () if self.params.is_chosen(*key) else ("steps",)
        settings = self.profile(LanguageSettings, "language_model")
        return Budget(settings, adjustable, PRETRAINED, ".".join(key))

    def judge_budgets(self) -> dict[str, Budget[FineTuning]]:
        """Return each judge's training settings. Their default steps fit any corpus."""
        budgets = {}
        for kind, (name, settings) in self.neural_judges.tunings().items():
            is_replaced = name in self.corpus(dict, "judges")
            block = ("corpora", self.dataset, "judges") if is_replaced else ("judges", "neural")
            key = (*block, name, "steps")
            adjustable = () if self.params.is_chosen(*key) else ("steps",)
            budgets[kind] = Budget(settings, adjustable, JUDGE, ".".join(key))
        return budgets

    def _budget(self, settings: S, trainer: str, *inner: str) -> Budget[S]:
        adjustable = [name for name in _ADJUSTABLE if self.may_adjust(trainer, *inner, name)]
        in_profile = self._in_profile(trainer, *inner, "steps")
        key = self._key_of_steps(trainer, in_profile)
        if key != in_profile:
            changed = settings.model_dump() | {"steps": self.params.find(*key)}
            settings = parse(type(settings), changed, ".".join(key))
        # `steps` includes the pretraining, so it stays if that must.
        if key != in_profile or "pretraining_steps" not in adjustable:
            adjustable = [name for name in adjustable if name != "steps"]
        enough = PRETRAINED if isinstance(settings, FineTuning) else FROM_SCRATCH
        return Budget(settings, tuple(adjustable), enough, ".".join(key))

    def _key_of_steps(self, trainer: str, in_profile: Key) -> Key:
        """The user's number for this corpus comes first, and our short budget last."""
        for_corpus = ("corpora", self.dataset, "steps", trainer)
        short = ("corpora", self.dataset, "cpu_steps", trainer)
        if self.params.find(*for_corpus) is not None:
            return for_corpus
        is_overruled = self.params.is_chosen(*in_profile) and not self.params.is_chosen(*short)
        if in_profile[1] == "cpu" and not is_overruled and self.params.find(*short) is not None:
            return short
        return in_profile

    @property
    def _is_own(self) -> bool:
        return self.corpus(object, "own") is not None

    def _in_profile(self, *key: str) -> Key:
        name, profiles = self.params.get(str, "profile"), self.params.content["profiles"]
        if isinstance(profiles, dict) and name not in profiles:
            raise TstError(describe_unknown("profile", name, profiles))
        return ("profiles", name, *key)
