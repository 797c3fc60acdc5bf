"""Trains a student to rewrite its pairs, and to tell the styles and a mixture of them apart."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations
from random import Random
from statistics import fmean

import numpy as np
import torch
from accelerate.utils import set_seed
from torch.nn.functional import cross_entropy

from tst.corpus.splits import sample_each_style
from tst.errors import TstError
from tst.methods.interface import TrainingJob
from tst.methods.paired.network import Student
from tst.methods.paired.settings import StudentTraining
from tst.methods.paired.tasks import (
    Lesson,
    as_shown,
    judging_prompt,
    rewriting_prompt,
    splice,
    vary,
)
from tst.storage.files import write_csv, write_json
from tst.text.placeholders import set_aside
from tst.text.prose import WORD, detokenize
from tst.text.sentences import split_sentences
from tst.training.batches import BalancedBatches
from tst.training.loop import fit, make_adamw
from tst.training.ranks import rank
from tst.training.schedule import FineTuning

# Of the judged texts, so many are two texts spliced, half of them in two styles.
_SPLICED = 0.25
_JUDGING_WEIGHT = 0.5
_LEAST_PIECE_WORDS = 40
# A word that so many of its pairs drop or add is no name.
_CHANGED_SHARE = 0.2
_PARTS = 2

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
    styles = job.manifest.styles
    set_seed(job.seed)
    student = Student.from_pretrained(settings.model, settings.dropout, len(styles) + 1)
    if settings.freeze_embeddings:
        for name, weight in student.network.named_parameters():
            weight.requires_grad_(not name.endswith(("shared.weight", "embed_tokens.weight")))
    targets = job.manifest.targets
    fitting = _fitting(student, train, targets, settings, "training")
    fitting_dev = _fitting(student, dev, targets, settings, "dev")
    fitting_dev = sample_each_style(fitting_dev, settings.dev_sentences_per_style, job.seed)
    judged = [[one.rewrite for one in train if one.target == style] for style in styles]
    extra = [more.get(style, []) for style in styles]

    task = StudentTask(student, list(fitting.values()), judged, extra, settings, job.seed)
    task.dev = [as_shown(lesson) for group in fitting_dev.values() for lesson in group]
    progress = fit(task, settings, job.seed, job.checkpoints, job.manifest.kind)

    student.save(job.out)
    lessons = [lesson for group in fitting.values() for lesson in group]
    write_json(job.out / "changed-words.json", _changed_words(lessons))
    write_csv(job.out / "curve.csv", progress.curve)
    job.manifest.scores = progress.best_point
    job.manifest.details |= {"examples": len(lessons), "piece_size": _piece_size(lessons)}


class StudentTask:
    """Gives the training loop a batch of pairs to rewrite, and of texts to judge."""

    def __init__(
        self,
        student: Student,
        lessons: list[list[Lesson]],
        judged: list[list[str]],
        extra: list[list[str]],
        settings: StudentTraining,
        seed: int,
    ) -> None:
        self.network, self._student = student.network, student
        self._lessons, self._judged, self._extra = lessons, judged, extra  # (style, item)
        self._settings, self._seed = settings, seed
        self.dev: list[Lesson] = []
        sizes = [[len(student.encode(one.source + one.rewrite)) for one in row] for row in lessons]
        self._batches = BalancedBatches(sizes, settings.batch_size, seed)
        self._mean_length = fmean(size for row in sizes for size in row) / 2

    def optimizers(self) -> dict[str, torch.optim.Optimizer]:
        return {"loss": make_adamw(self.network, self._settings)}

    def losses(self, step: int) -> Iterator[tuple[str, torch.Tensor]]:
        random = Random(f"{self._seed} {step} {rank()}")
        batch = [vary(self._lessons[style][i], random) for style, i in self._batches[step]]
        # Batches are of one length; dividing by their own would overweight short sentences.
        rewriting = self._rewriting_loss(batch) / (len(batch) * self._mean_length)
        yield "loss", rewriting + _JUDGING_WEIGHT * self._judging_loss(random)

    def validate(self) -> dict[str, float]:
        size, dev = self._settings.batch_size, sorted(self.dev, key=lambda one: len(one.source))
        total = sum(self._rewriting_loss(dev[i : i + size]) for i in range(0, len(dev), size))
        tokens = sum(len(self._student.encode_rewrite(lesson.rewrite)) for lesson in dev)
        return {"dev_loss": float(total) / tokens}

    def merit(self, scores: dict[str, float]) -> float:
        """The last weights. Rewrites and verdicts go on improving after dev's loss has turned."""
        return scores["step"]

    def _rewriting_loss(self, batch: Sequence[Lesson]) -> torch.Tensor:
        student = self._student
        rows = [
            (student.encode(rewriting_prompt(source, target)), student.encode_rewrite(rewrite))
            for source, rewrite, target in batch
        ]
        # In parts, because the variations make a few rows much longer than the rest.
        rows.sort(key=lambda row: len(row[0]) + len(row[1]))
        parts = [[rows[i] for i in part] for part in np.array_split(range(len(rows)), _PARTS)]
        losses = [
            student.rewriting_loss(*map(list, zip(*part, strict=True))) for part in parts if part
        ]
        return torch.stack(losses).sum()

    def _judging_loss(self, random: Random) -> torch.Tensor:
        styles = [
            number for number, texts in enumerate(self._judged) if texts or self._extra[number]
        ]
        is_spliced, rows, classes = random.random() < _SPLICED, [], []
        for _ in range(self._settings.judged_per_step):
            first = random.choice(styles)
            second = random.choice(styles) if is_spliced else first
            # A corpus's labels are too noisy to say that a splice is mixed.
            is_extra = not is_spliced and random.random() < 0.5
            text = self._draw(first, is_extra, random)
            text = splice(text, self._draw(second, False, random), random) if is_spliced else text
            ids = self._student.encode(judging_prompt(detokenize(set_aside(text).text)))
            rows.append(ids[: self._settings.max_tokens])
            classes.append(first if first == second else len(self._judged))
        logits = self._student.style_logits(rows)
        return cross_entropy(logits, torch.tensor(classes, device=logits.device))

    def _draw(self, style: int, is_extra: bool, random: Random) -> str:
        own, extra = self._judged[style], self._extra[style]
        return random.choice((extra or own) if is_extra else (own or extra))


def _fitting(
    student: Student, lessons: list[Lesson], targets: list[str], settings: FineTuning, split: str
) -> dict[str, list[Lesson]]:
    """The lessons by target, without those that are too long."""
    limit, by_target = settings.max_tokens, {}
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
