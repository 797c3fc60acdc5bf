"""First the infiller; then rounds in which the tagger learns from the edits of a search."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from accelerate.utils import set_seed

from tst.attributes.classifier import StyleClassifier
from tst.attributes.deletion import Deletion, read_deletions
from tst.config import parse
from tst.corpus.splits import sample_each_style
from tst.errors import TstError
from tst.methods.editor.infiller import Infiller
from tst.methods.editor.infiller_task import InfillerTask
from tst.methods.editor.lessons import Pair, find_pairs, insertion_lessons, lessons_from
from tst.methods.editor.meaning import Meanings
from tst.methods.editor.search import Searcher
from tst.methods.editor.tagger import Tagger
from tst.methods.editor.tagger_task import Lesson, TaggerTask
from tst.methods.editor.train_settings import EditorTraining
from tst.methods.editor.word_counts import WordCounts
from tst.methods.job import TrainingJob
from tst.storage.files import read_json, write_csv, write_json
from tst.text.protection import is_specific
from tst.training.inference import for_inference
from tst.training.loop import fit

Sentences = Mapping[str, Sequence[Deletion]]
_PAIRS_PER_INSERTION, _PAIRS_PER_HELD_OUT = 5, 30
_MIN_TAGGER_STEPS = 40


def train_editor(job: TrainingJob) -> None:
    settings = parse(EditorTraining, job.manifest.settings, job.manifest.kind)
    train = sample_each_style(read_deletions(job.inputs["contents"] / "train.json"), None, job.seed)
    counts = WordCounts.of({style: [one.words for one in group] for style, group in train.items()})
    write_json(job.out / "counts.json", counts.single_words())
    infiller = train_infiller(job, train, counts, settings)
    infiller.save(job.out / "infiller")

    classifier = StyleClassifier.load(job.inputs["classifier"])
    meanings = Meanings(classifier, counts, infiller.words)
    searcher = Searcher(
        for_inference(infiller), classifier, meanings, settings.ranking, settings.longest_fill
    )
    train_tagger(job, train, counts, searcher, settings).save(job.out / "tagger")


def train_infiller(
    job: TrainingJob, train: Sentences, counts: WordCounts, settings: EditorTraining
) -> Infiller:
    dev = read_deletions(job.inputs["contents"] / "dev.json")
    dev = sample_each_style(dev, settings.dev_sentences_per_style, job.seed)
    used = Counter(word for group in train.values() for one in group for word in one.words)
    words = [word for word, _ in used.most_common() if not is_specific(word)][: settings.vocabulary]
    set_seed(job.seed)
    infiller = Infiller.from_pretrained(
        settings.model, words, job.manifest.styles, settings.dropout
    )
    infiller.t5.get_input_embeddings().requires_grad_(not settings.freeze_embeddings)
    task = InfillerTask(infiller, train, dev, counts, settings, job.seed)
    progress = fit(task, settings, job.seed, job.checkpoints, "infiller")
    write_csv(job.out / "curve.csv", progress.curve)
    job.manifest.scores = progress.best_point
    return infiller


def train_tagger(
    job: TrainingJob,
    train: Sentences,
    counts: WordCounts,
    searcher: Searcher,
    settings: EditorTraining,
) -> Tagger:
    set_seed(job.seed)
    folder = job.inputs["classifier"] / "network"
    tagger = Tagger.from_pretrained(folder, searcher.classifier, settings.dropout)
    tagger.encoder.get_input_embeddings().requires_grad_(not settings.freeze_embeddings)
    taken, rounds = 0, []
    for number, one in enumerate(settings.rounds, start=1):
        size = math.ceil(one.sentences / len(train))
        sentences = {style: _take(group, taken, size) for style, group in train.items()}
        taken += size
        saved = job.checkpoints / f"pairs-{number}.json"
        if not saved.exists():
            guide = counts if number == 1 else tagger
            write_json(saved, find_pairs(sentences, searcher, guide, one.effort))
        pairs = [Pair(*pair) for pair in read_json(saved)]
        if len(pairs) < 2:
            raise TstError("The editor found no edits to learn from. Give it more text.")
        plain = {style: group[::_PAIRS_PER_INSERTION] for style, group in sentences.items()}
        lessons = lessons_from([p for i, p in enumerate(pairs) if i % _PAIRS_PER_HELD_OUT])
        lessons += insertion_lessons(plain, counts, job.manifest.styles)
        held_out = lessons_from(pairs[::_PAIRS_PER_HELD_OUT])
        loss = _teach(job, tagger, lessons, held_out, settings, number)
        mean_score = round(sum(pair.score for pair in pairs) / len(pairs), 3)
        rounds.append({"pairs": len(pairs), "mean_score": mean_score, "tagger_loss": loss})
    job.manifest.details = {"rounds": rounds}
    return tagger


def _teach(
    job: TrainingJob,
    tagger: Tagger,
    lessons: list[Lesson],
    held_out: list[Lesson],
    settings: EditorTraining,
    number: int,
) -> float:
    steps = math.ceil(settings.tagger_epochs * len(lessons) / settings.batch_size)
    steps = max(_MIN_TAGGER_STEPS, steps)
    changes = {"steps": steps, "validate_every": steps // 2, "learning_rate": settings.tagger_rate}
    schedule = settings.model_copy(update=changes)
    task = TaggerTask(tagger, lessons, held_out, schedule, job.seed + number)
    checkpoints = job.checkpoints / f"tagger-{number}"
    return fit(task, schedule, job.seed, checkpoints, f"tagger {number}").best_point["dev_loss"]


def _take(group: Sequence[Deletion], start: int, size: int) -> list[Deletion]:
    """A small corpus is read again from its beginning."""
    return [group[(start + i) % len(group)] for i in range(min(size, len(group)))]
