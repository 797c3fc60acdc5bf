"""A student's training steps, beside the rate of square matrix products, in each precision."""

from functools import partial
from itertools import islice
from random import Random

import torch

from benchmarks.speed.profiling import (
    PRODUCT_OPERATIONS,
    billions_of_operations,
    percent_multiplying,
    square_products,
)
from benchmarks.speed.race import Scores, Track, Work, race, tabulate
from stages.stage import Stage
from tst.methods.paired.network import Student
from tst.methods.paired.settings import StudentTraining
from tst.methods.paired.tasks import texts_to_judge, vary_all
from tst.methods.paired.training import StudentTask, lessons_in
from tst.storage.files import read_json
from tst.training.devices import multiplies_bfloat16
from tst.training.loop import Run

_STEPS, _LESSONS = 4, 2000


def measure(track: Track) -> Scores:
    types = {"float32": torch.float32}
    types |= {"bfloat16": torch.bfloat16} if multiplies_bfloat16(torch.device("cpu")) else {}
    rivals = {name: partial(_train, track, name == "bfloat16") for name in types}
    peaks = {f"products in {name}": partial(square_products, one) for name, one in types.items()}
    scores = tabulate(race(rivals | peaks, track.turns))
    operations = billions_of_operations(_train(track, False))
    for name, rival in rivals.items():
        peak = PRODUCT_OPERATIONS / scores[f"products in {name}"]["seconds"] / 1e9
        rate = operations / scores[name]["seconds"]
        scores[f"products in {name}"] = {"gigaflops": peak}
        scores[name] |= {"gigaflops": rate, "percent_of_peak": 100 * rate / peak}
        scores[name]["percent_multiplying"] = percent_multiplying(rival())
    return scores


def _train(track: Track, mixed_precision: bool) -> Work:
    """The same few steps each time, on the corpus's pairs or else on the teacher's."""
    own = read_json(track.artefact("pairs") / "train.json")
    lessons = lessons_in(own or read_json(track.artefact("taught-pairs") / "pairs.json"))
    given = Stage(track.dataset).method_budget("paired" if own else "distilled").settings
    settings = StudentTraining.model_validate(
        given.model_dump() | {"mixed_precision": mixed_precision}
    )
    styles, random = sorted({one.target for one in lessons}), Random(0)
    groups = [[one for one in lessons if one.target == style] for style in styles]
    texts = [[one.rewrite for one in group] for group in groups]
    task = StudentTask(
        Student.from_pretrained(settings, len(styles) + 1),
        [list(vary_all(group, _LESSONS, random)) for group in groups],
        list(islice(texts_to_judge(texts, texts, random), _LESSONS)),
        [],
        settings,
        seed=0,
    )
    run = Run(task, settings, track.scratch)

    def train() -> None:
        for step in range(_STEPS):
            run.progress.step = step
            run.take_step()

    return train
