"""B-GST's training steps, beside transformers.Trainer's on the same sentences."""

from functools import partial

import torch
from transformers import (
    AutoModelForCausalLM,
    AutoTokenizer,
    DataCollatorForSeq2Seq,
    Trainer,
    TrainingArguments,
)

from benchmarks.speed.profiling import (
    PRODUCT_OPERATIONS,
    billions_of_operations,
    percent_multiplying,
    square_products,
)
from benchmarks.speed.race import Scores, Track, Work, race, tabulate
from tst.attributes.deletion import read_deletions
from tst.methods.gst.network import PieceGenerator, PieceVocabulary
from tst.methods.gst.training import Example, ReconstructionTask, make_examples
from tst.methods.interface import TRAINED
from tst.storage.model_folder import read_model
from tst.training.batches import BalancedBatches
from tst.training.devices import multiplies_bfloat16
from tst.training.loop import Run
from tst.training.schedule import FineTuning

_BATCHES, _CHOSEN_FROM = 4, 50
_OURS, _PEAK = "ours", "matrix products"


def measure(track: Track) -> Scores:
    rivals = {_OURS: partial(_ours, track, False), "Trainer": partial(_stock, track)}
    if multiplies_bfloat16(torch.device("cpu")):
        rivals["ours in mixed precision"] = partial(_ours, track, True)
    finishes = race({**rivals, _PEAK: square_products}, track.turns)
    scores = tabulate(finishes)
    for name in rivals:
        sentences = _BATCHES * _settings(track).batch_size
        scores[name]["sentences_per_second"] = sentences / scores[name]["seconds"]
    work = _ours(track, False)
    rate = billions_of_operations(work) / scores[_OURS]["seconds"]
    scores[_OURS]["percent_multiplying"] = percent_multiplying(work)
    peak = PRODUCT_OPERATIONS / scores[_PEAK]["seconds"] / 1e9
    scores[_OURS] |= {"gigaflops": rate, "percent_of_peak": 100 * rate / peak}
    return scores | {_PEAK: {"gigaflops": peak}}


def _settings(track: Track) -> FineTuning:
    used = read_model(track.artefact("b-gst") / TRAINED).settings
    return FineTuning(**{key: value for key, value in used.items() if key != "seed"})


def _examples(track: Track, vocabulary: PieceVocabulary) -> list[list[Example]]:
    sentences, limit = read_deletions(track.artefact("contents") / "train.json"), _settings(track)
    groups = make_examples(vocabulary, sentences, None).values()
    return [[one for one in group if one.length <= limit.max_tokens] for group in groups]


def _typical_batches(examples: list[list[Example]], size: int) -> dict[int, list[Example]]:
    """By step: one from the middle of each quantile of length."""
    batches = BalancedBatches([[one.length for one in group] for group in examples], size, seed=0)
    drawn = {step: [examples[s][i] for s, i in batches[step]] for step in range(_CHOSEN_FROM)}
    order = sorted(drawn, key=lambda step: sum(one.length for one in drawn[step]))
    steps = [order[int((part + 0.5) * _CHOSEN_FROM / _BATCHES)] for part in range(_BATCHES)]
    return {step: drawn[step] for step in steps}


def _ours(track: Track, mixed_precision: bool) -> Work:
    changes = {"mixed_precision": mixed_precision, "steps": _CHOSEN_FROM}
    settings = _settings(track).model_copy(update=changes)
    styles = read_model(track.artefact("b-gst")).styles
    generator = PieceGenerator.from_pretrained(settings.model, styles, settings.dropout)
    if settings.freeze_embeddings:
        generator.freeze_embeddings()
    examples = _examples(track, generator.vocabulary)
    run = Run(ReconstructionTask(generator, examples, [], settings, 0), settings, track.scratch)
    steps = list(_typical_batches(examples, settings.batch_size))

    def train() -> None:
        for step in steps:
            run.progress.step = step
            run.take_step()

    return train


def _stock(track: Track) -> Work:
    settings, styles = _settings(track), read_model(track.artefact("b-gst")).styles
    model = AutoModelForCausalLM.from_pretrained(settings.model)
    tokenizer = AutoTokenizer.from_pretrained(settings.model)
    tokenizer.pad_token = tokenizer.unk_token
    vocabulary = PieceVocabulary(tokenizer, model.config.vocab_size, styles)
    model.resize_token_embeddings(vocabulary.piece_count + vocabulary.added_count)
    rows = [
        {"input_ids": one.prompt + one.target, "labels": [-100] * len(one.prompt) + one.target}
        for batch in _typical_batches(_examples(track, vocabulary), settings.batch_size).values()
        for one in batch
    ]
    arguments = TrainingArguments(
        str(track.scratch / "trainer"),
        per_device_train_batch_size=settings.batch_size,
        num_train_epochs=1,
        save_strategy="no",
        use_cpu=True,
        disable_tqdm=True,
    )
    trainer = Trainer(model, arguments, DataCollatorForSeq2Seq(tokenizer), rows)
    return lambda: trainer.train().training_loss
