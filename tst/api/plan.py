"""Lays out the steps of `tst train` in plain words, forecasts them, and fits them to a budget."""

import math
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from tst.api import costs
from tst.attributes.settings import DeleteSettings
from tst.corpus.splits import read_split
from tst.errors import TstError
from tst.methods.prompted.declaration import Prompting
from tst.methods.registry import find_method
from tst.training.budget import Budget
from tst.training.schedule import Schedule
from tst.workflow.workspace import Workspace

TEACHING = "taught-pairs"
# Loading libraries and networks, saving, and checking on dev.
_SECONDS_AROUND_TRAINING, _SECONDS_TO_TRY = 12.0, 25.0
# A forecast may be too low, so a budget is not planned to its end.
_PLANNED_SHARE = 0.88
_LEAST_STEPS, _LEAST_TAUGHT = 20, 32
# Where its speed is unknown, a server gets so many times the student's time.
_SERVER_SHARE = 2.0


@dataclass
class Step:
    """One step of the plan. Its time is `fixed`, plus `flexible` which a budget may shorten."""

    action: str
    # The artefacts that it builds.
    builds: list[str]
    fixed: float = 0.0
    flexible: float = 0.0
    # The least share of `flexible` that still makes sense.
    least: float = 0.0
    is_forecast: bool = True
    # The block of parameters that sets its length, and the values there which shrink together.
    block: str = ""
    sizes: dict[str, int] = field(default_factory=dict)

    def seconds(self, share: float) -> float:
        return self.fixed + self.flexible * max(share, self.least)

    def settings(self, share: float) -> dict[str, int]:
        """Return the dotted keys and values that make it take `share` of its flexible time."""
        share = max(share, self.least) if self.flexible else 1
        return {f"{self.block}.{key}": math.ceil(share * size) for key, size in self.sizes.items()}


def plan(space: Workspace, method: str, artefacts: list[str], tried: int) -> list[Step]:
    """Return the steps that build `artefacts`, and try the model. The text must be prepared."""
    train = read_split(space.path("text"), "train")
    count = sum(map(len, train.values()))
    words = fmean(len(text.split()) + 1 for texts in train.values() for text in texts[:1000])
    targets = 1 if space.to else len(train)
    steps = [Step("Prepare the texts", [], fixed=2 + count / 4000)]
    for name in artefacts:
        if name == "classifier":
            action, budget = "Learn to tell the styles apart", space.classifier_budget()
            steps.append(_training(space, action, "classifier", budget, count, words))
        elif name == "language-model":
            action = "Learn which sentences read well"
            steps.append(
                _training(space, action, "language_model", space.language_budget(), count, words)
            )
        elif name == "head":
            most = space.profile(DeleteSettings, "delete").sentences_per_style or count
            # Choosing the attention head reads about as much as 15,000 sentences.
            read = 15_000 + sum(min(most, len(texts)) for texts in train.values())
            seconds = costs.reading_seconds(space.classifier_budget().settings.model, read * words)
            steps.append(Step("Find the words that carry style", [], fixed=seconds))
        elif name == TEACHING:
            offered = (
                count - len(train.get(space.to or "", ())) if space.to else count * (targets - 1)
            )
            steps.append(_teaching(space, offered, words, targets))
        elif (
            name == f"trained.{method}"
            and not find_method(method).is_baseline
            and method != "prompted"
        ):
            action = "Train the student" if method in ("paired", "distilled") else f"Train {method}"
            steps.append(
                _training(space, action, method, space.method_budget(method), count, words)
            )
        steps[-1].builds.append(name)
    return [*steps, _trying(space, method, tried, words, targets)]


def share_within(steps: list[Step], seconds: float) -> float:
    """Return the largest share of the steps' flexible time, up to all, that fits in `seconds`."""
    shares = (percent / 1000 for percent in range(1000, 0, -1))
    room = _PLANNED_SHARE * seconds
    return next((one for one in shares if sum(step.seconds(one) for step in steps) <= room), 0.0)


def check_budget(steps: list[Step], minutes: float) -> None:
    """Refuse a budget that even the shortest run would pass."""
    if unknown := [step.action for step in steps if not step.is_forecast and not step.flexible]:
        raise TstError(f"--minutes needs a forecast, and there is none for: {unknown[0]}.")
    if (least := sum(step.seconds(0) for step in steps) / 60) > minutes:
        raise TstError(
            f"This training needs at least {math.ceil(least)} minutes on this machine, not "
            f"{minutes:g}. Raise --minutes, or lower any steps that you set."
        )


def describe(steps: list[Step], share: float) -> str:
    """Return the plan as a numbered list, with its forecast."""
    lines = [
        f"  {number}. {step.action}: "
        + (_in_words(step.seconds(share)) if step.is_forecast else "time unknown")
        for number, step in enumerate(steps, start=1)
    ]
    total = _in_words(sum(step.seconds(share) for step in steps if step.is_forecast))
    more = "" if all(step.is_forecast for step in steps) else ", and the unknown time"
    return "\n".join(["Plan:", *lines, f"Expect {total}{more}, going by this machine's speed."])


def _training(
    space: Workspace, action: str, trainer: str, budget: Budget[Any], count: int, words: float
) -> Step:
    settings = budget.settings.model_copy(update=budget.lowered(count))
    if not (costs.is_forecast(trainer) and isinstance(settings, Schedule)):
        return Step(action, [], is_forecast=False)
    seconds = settings.steps * costs.step_seconds(trainer, settings, words)
    if "steps" not in budget.adjustable:
        return Step(action, [], fixed=_SECONDS_AROUND_TRAINING + seconds)
    given = settings.model_dump()
    keys: list[str] = [key for key in ("steps", "pretraining_steps") if key in given]
    block = trainer if trainer in ("classifier", "language_model") else f"{trainer}.train"
    least, sizes = min(1, _LEAST_STEPS / settings.steps), {key: given[key] for key in keys}
    return Step(action, [], _SECONDS_AROUND_TRAINING, seconds, least, block=block, sizes=sizes)


def _teaching(space: Workspace, offered: int, words: float, targets: int) -> Step:
    settings = space.teaching()
    assert settings
    count = min(offered, settings.sentences)
    teacher = "the server" if settings.url else "a language model"
    action = f"Have {teacher} rewrite up to {count:,} sentences"
    is_flexible = not space.params.is_chosen("corpora", space.dataset, "steps", "teach")
    is_flexible &= space.may_adjust("distilled", "teach", "sentences")
    if settings.url:
        student = space.method_budget("distilled")
        seconds = _training(space, "", "distilled", student, offered, words).seconds(1)
        return Step(action, [], flexible=_SERVER_SHARE * seconds * is_flexible, is_forecast=False)
    loading, whole = (costs.asking_seconds(settings, n, words, targets) for n in (0, count))
    if not is_flexible:
        return Step(action, [], fixed=whole)
    return Step(action, [], loading, whole - loading, least=min(1, _LEAST_TAUGHT / count))


def _trying(space: Workspace, method: str, tried: int, words: float, targets: int) -> Step:
    step = Step("Try the model on held-out sentences", [], fixed=_SECONDS_TO_TRY)
    settings: Any = space.method_block(find_method(method).transfer_settings, method, "transfer")
    if isinstance(settings, Prompting) and not settings.url:
        step.fixed += costs.asking_seconds(settings, tried, words, targets)
    elif model := getattr(space.method_budget(method).settings, "model", None):
        # Several candidates are written and judged, a token at a time.
        step.fixed += (
            costs.reading_seconds(model, 8 * tried * words) if costs.is_forecast(method) else 0
        )
    return step


def _in_words(seconds: float) -> str:
    if seconds < 50:
        return "under a minute"
    minutes = round(seconds / 60)
    if minutes >= 120:
        return f"about {minutes / 60:.1f} hours"
    return "about a minute" if minutes == 1 else f"about {minutes} minutes"
