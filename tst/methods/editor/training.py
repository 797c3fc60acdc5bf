"""First the infiller; then the tagger, from spoiled sentences and from its own search."""

import math
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from accelerate.utils import set_seed

from tst.attributes.classifier import StyleClassifier
from tst.attributes.deletion import Deletion, read_deletions
from tst.attributes.language_model import commonest_words
from tst.config import parse
from tst.corpus.splits import sample_each_style
from tst.errors import TstError
from tst.methods.editor.infiller import Infiller
from tst.methods.editor.infiller_task import InfillerTask
from tst.methods.editor.lessons import Pair, lessons_from
from tst.methods.editor.meaning import Meanings
from tst.methods.editor.pairs import Groups, search_pairs, spoil
from tst.methods.editor.search import Searcher
from tst.methods.editor.tagger import Tagger
from tst.methods.editor.tagger_task import TaggerTask
from tst.methods.editor.train_settings import EditorTraining
from tst.methods.editor.word_counts import WordCounts
from tst.methods.job import TrainingJob
from tst.storage.files import read_json, write_csv, write_json
from tst.training.inference import for_inference
from tst.training.loop import fit
from tst.training.ranks import from_first_rank

Sentences = Mapping[str, Sequence[Deletion]]
_PAIRS_PER_HELD_OUT = 40
_MIN_TAGGER_STEPS = 40


def train_editor(job: TrainingJob) -> None:
    settings = parse(EditorTraining, job.manifest.settings, job.manifest.kind)
    train = sample_each_style(read_deletions(job.inputs["contents"] / "train.json"), None, job.seed)
    counts = WordCounts.of({style: [one.words for one in group] for style, group in train.items()})
    write_json(job.out / "counts.json", counts.single_words())
    infiller = train_infiller(job, train, counts, settings)
    infiller.save(job.out / "infiller")
    train_tagger(job, train, counts, for_inference(infiller), settings).save(job.out / "tagger")


def train_infiller(
    job: TrainingJob, train: Sentences, counts: WordCounts, settings: EditorTraining
) -> Infiller:
    dev = read_deletions(job.inputs["contents"] / "dev.json")
    dev = sample_each_style(dev, settings.dev_sentences_per_style, job.seed)
    sentences = (one.words for group in train.values() for one in group)
    words = commonest_words(sentences, settings.vocabulary)
    set_seed(job.seed)
    infiller = Infiller.from_pretrained(
        settings.model, words, job.manifest.styles, settings.dropout
    )
    infiller.thin_decoder(settings.decoder_layers)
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
    infiller: Infiller,
    settings: EditorTraining,
) -> Tagger:
    classifier = StyleClassifier.load(job.inputs["classifier"])
    set_seed(job.seed)
    folder = job.inputs["classifier"] / "network"
    tagger = Tagger.from_pretrained(folder, classifier, settings.dropout)
    tagger.network.get_input_embeddings().requires_grad_(not settings.freeze_embeddings)
    meanings = Meanings(classifier, counts, infiller.words)

    def make_pairs(number: int, groups: Groups) -> list[Pair]:
        saved = job.checkpoints / f"pairs-{number}.json"
        if not saved.exists():
            set_seed(job.seed)
            if number == 0:
                random = np.random.default_rng(job.seed)
                made = spoil(groups, infiller, counts, settings.longest_fill, random)
            else:
                searcher = Searcher(
                    infiller, tagger.frozen(), meanings, settings.ranking, settings.longest_fill
                )
                made = search_pairs(groups, searcher, settings.efforts)
            write_json(saved, made)
        return [Pair(*pair) for pair in read_json(saved)]

    taken, rounds = 0, []
    for number, rate in enumerate([settings.spoiled_per_step, *settings.searched_per_step]):
        size = math.ceil(rate * settings.steps / len(train))
        groups = [_take(train[style], taken, size) for style in infiller.styles]
        taken += size
        pairs = from_first_rank(partial(make_pairs, number, groups))
        loss = _teach(job, tagger, pairs, settings, number)
        rounds.append({"pairs": len(pairs), "tagger_loss": loss})
    job.manifest.details = {"rounds": rounds}
    return tagger


def _teach(
    job: TrainingJob, tagger: Tagger, pairs: list[Pair], settings: EditorTraining, number: int
) -> float:
    if len(pairs) < 2:
        raise TstError("The editor found no edits to learn from. Give it more text, or more steps.")
    random, both_ways = np.random.default_rng([job.seed, number]), number > 0
    taught = [pair for i, pair in enumerate(pairs) if i % _PAIRS_PER_HELD_OUT]
    lessons = list(lessons_from(taught, both_ways, random))
    held_out = list(lessons_from(pairs[::_PAIRS_PER_HELD_OUT], both_ways, random))
    steps = math.ceil(settings.tagger_epochs * len(lessons) / settings.batch_size)
    steps = max(_MIN_TAGGER_STEPS, steps)
    changes = {"steps": steps, "validate_every": steps, "learning_rate": settings.tagger_rate}
    schedule = settings.model_copy(update=changes)
    task = TaggerTask(tagger, lessons, held_out, schedule, job.seed + number)
    checkpoints = job.checkpoints / f"tagger-{number}"
    return fit(task, schedule, job.seed, checkpoints, f"tagger {number}").best_point["dev_loss"]


def _take(group: Sequence[Deletion], start: int, size: int) -> list[Deletion]:
    """A small corpus is read again from its beginning."""
    return [group[(start + i) % len(group)] for i in range(size)]
