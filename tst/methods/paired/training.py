"""Trains a student to rewrite its pairs, and to tell the styles and a mixture of them apart."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, permutations
from random import Random
from statistics import fmean

import numpy as np
import torch
from accelerate.utils import set_seed
from torch.nn.functional import cross_entropy

from tst.corpus.splits import sample_each_style
from tst.errors import TstError
from tst.methods.interface import TrainingJob
from tst.methods.paired.conversion import convert
from tst.methods.paired.network import Student
from tst.methods.paired.settings import StudentTraining
from tst.methods.paired.tasks import (
    Lesson,
    as_shown,
    rewriting_prompt,
    texts_to_judge,
    vary_all,
)
from tst.storage.files import write_csv, write_json
from tst.storage.model_folder import SPARE
from tst.text.prose import WORD
from tst.text.sentences import split_sentences
from tst.training.batches import BalancedBatches
from tst.training.loop import fit, make_adamw

_JUDGING_WEIGHT = 0.5
_LEAST_PIECE_WORDS, _LINES_FOR_TOKENS = 40, 30_000
# A word that so many of its pairs drop or add is no name.
_CHANGED_SHARE = 0.2

ByStyle = dict[str, list[str]]


def train(job: TrainingJob) -> None:
    """Train and save a student on the corpus's pairs, in every direction that is wanted."""
    train, dev = (lessons_in(job.pairs(split)) for split in ("train", "dev"))
    train_student(job, train, dev, {})


def lessons_in(pairs: Sequence[dict[str, str]]) -> list[Lesson]:
    """Return each pair in both directions."""
    return [Lesson(pair[a], pair[b], b) for pair in pairs for a, b in permutations(pair, 2)]


def train_student(job: TrainingJob, train: list[Lesson], dev: list[Lesson], more: ByStyle) -> None:
    """Train and save a student. It tells styles by the lessons' rewrites, and by `more` texts."""
    settings: StudentTraining = job.settings
    styles, targets = job.manifest.styles, job.manifest.targets
    set_seed(job.seed)
    student = Student.from_pretrained(settings, len(styles) + 1)
    fitting = _fitting(student, train, targets, settings.max_tokens, "training")
    fitting_dev = _fitting(student, dev, targets, settings.max_tokens, "dev")
    fitting_dev = sample_each_style(fitting_dev, settings.dev_sentences_per_style, job.seed)

    random, needed = Random(job.seed), settings.steps * settings.batch_size // len(targets) + 1
    varied = [list(vary_all(group, needed, random)) for group in fitting.values()]
    rewrites = [[one.rewrite for one in train if one.target == style] for style in styles]
    texts = [more.get(style, []) for style in styles]
    judged = islice(
        texts_to_judge(rewrites, texts, random), settings.steps * settings.judged_per_step
    )
    shown_dev = [as_shown(lesson) for group in fitting_dev.values() for lesson in group]
    task = StudentTask(student, varied, list(judged), shown_dev, settings, job.seed)
    progress = fit(task, settings, job.seed, job.checkpoints, job.manifest.kind)

    student.save(job.out)
    written = {token for group in task.rows for _, rewrite in group for token in rewrite}
    if convert(student, job.out, written | _repeated_tokens(student, more)):
        job.manifest.details[SPARE] = "network"
    lessons = [lesson for group in fitting.values() for lesson in group]
    write_json(job.out / "changed-words.json", _changed_words(lessons))
    write_csv(job.out / "curve.csv", progress.curve)
    job.manifest.scores = progress.best_point
    job.manifest.details |= {"examples": len(lessons), "piece_size": _piece_size(lessons)}


class StudentTask:
    """Gives the training loop a batch of pairs to rewrite, and one of texts to judge."""

    def __init__(
        self,
        student: Student,
        lessons: Sequence[Sequence[Lesson]],
        judged: Sequence[tuple[str, int]],
        dev: Sequence[Lesson],
        settings: StudentTraining,
        seed: int,
    ) -> None:
        self.network, self._student, self._settings = student.network, student, settings
        self.rows = [list(map(self._encode, group)) for group in lessons]  # (target, lesson)
        self._dev = sorted(map(self._encode, dev), key=lambda row: len(row[1]))
        self._judged = [(student.encode(text)[: settings.max_tokens], n) for text, n in judged]
        # By both lengths, so that neither side is padded much.
        sizes = [
            [1000 * len(after) + len(before) for before, after in group] for group in self.rows
        ]
        self._batches = BalancedBatches(sizes, settings.batch_size, seed)
        lengths = [len(ids) for ids, _ in self._judged]
        self._judged_batches = BalancedBatches([lengths], settings.judged_per_step, seed)
        self._mean_length = fmean(len(after) for group in self.rows for _, after in group)

    def optimizers(self) -> dict[str, torch.optim.Optimizer]:
        return {"loss": make_adamw(self.network, self._settings)}

    def losses(self, step: int) -> Iterator[tuple[str, torch.Tensor]]:
        batch = [self.rows[target][number] for target, number in self._batches[step]]
        # Batches are of one length; dividing by their own would overweight short sentences.
        loss = self._student.rewriting_loss(batch) / (len(batch) * self._mean_length)
        if judged := [self._judged[number] for _, number in self._judged_batches[step]]:
            logits = self._student.style_logits([ids for ids, _ in judged])
            classes = torch.tensor([number for _, number in judged], device=logits.device)
            loss = loss + _JUDGING_WEIGHT * cross_entropy(logits, classes)
        yield "loss", loss

    def validate(self) -> dict[str, float]:
        size, dev = self._settings.batch_size, self._dev
        total = sum(
            self._student.rewriting_loss(dev[i : i + size]) for i in range(0, len(dev), size)
        )
        return {"dev_loss": float(total) / max(1, sum(len(after) for _, after in dev))}

    def merit(self, scores: dict[str, float]) -> float:
        """The last weights win. A small dev's loss turns while rewrites are still improving."""
        return scores["step"]

    def _encode(self, lesson: Lesson) -> tuple[list[int], list[int]]:
        prompt = rewriting_prompt(lesson.source, lesson.target)
        return self._student.encode(prompt), self._student.encode_rewrite(lesson.rewrite)


def _fitting(
    student: Student, lessons: list[Lesson], targets: list[str], limit: int, split: str
) -> dict[str, list[Lesson]]:
    """The lessons by target, without those that are too long."""
    by_target = {}
    for target in targets:
        wanted = [lesson for lesson in lessons if lesson.target == target]
        by_target[target] = [
            one
            for one in wanted
            if max(len(student.encode(one.source)), len(student.encode(one.rewrite))) <= limit
        ]
        if not by_target[target] and split == "training":
            raise TstError(f"No pair towards {target} fits in {limit} tokens. Raise max_tokens.")
        if too_long := len(wanted) - len(by_target[target]):
            print(f"Left out {too_long:,} {split} pairs towards {target}, of over {limit} tokens")
    return by_target


def _repeated_tokens(student: Student, texts: ByStyle) -> set[int]:
    lines = (line for group in texts.values() for line in group[:_LINES_FOR_TOKENS])
    counts = Counter(token for line in lines for token in student.encode_rewrite(line))
    return {token for token, count in counts.items() if count > 1}


def _changed_words(lessons: list[Lesson]) -> list[str]:
    seen, changed = Counter[str](), Counter[str]()
    for lesson in lessons:
        before, after = (set(WORD.findall(text.lower())) for text in lesson[:2])
        seen.update(before | after)
        changed.update(before ^ after)
    return sorted(w for w, count in changed.items() if count >= max(2, _CHANGED_SHARE * seen[w]))


def _piece_size(lessons: list[Lesson]) -> list[int]:
    """A student is shown about as much at once as its pairs held."""
    split = [split_sentences(lesson.source) for lesson in lessons]
    sentences = np.quantile([len(text) for text in split], 0.98, method="lower")
    words = np.quantile([sum(map(len, text)) for text in split], 0.99, method="lower")
    return [int(sentences), max(_LEAST_PIECE_WORDS, int(words))]
