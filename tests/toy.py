"""A corpus in which one adjective carries the style, and the steps that learn from it."""

from itertools import product
from statistics import fmean

from tst.config import parse
from tst.methods import training
from tst.methods.model import package
from tst.methods.registry import find_method
from tst.training.budget import Budget

ADJECTIVES = {
    "angry": ["vile", "foul", "grim"],
    "calm": ["plain", "usual", "normal"],
    "happy": ["great", "lovely", "superb"],
}
NOUNS = ["soup", "room", "film", "desk", "coat", "tour", "bed", "tea"]
FRAMES = ["the {} was {} .", "my {} is {} !", "this {} is {} ."]
CORPUS = {
    style: [frame.format(noun, word) for frame, noun, word in product(FRAMES, NOUNS, words)]
    for style, words in ADJECTIVES.items()
}
LINES = [line for lines in CORPUS.values() for line in lines]
# With all else that the students' tests type, so that a tokenizer has each word whole.
NAMES = ["marta", "paris", "tobias"]
TYPED_LINES = [*LINES, *NAMES, *ADJECTIVES, "for at 12 45 {1} {2} it but and"]
TYPED_LINES += [line.title() for line in TYPED_LINES]


def fine_tuning(model, **changes):
    return {
        "model": model,
        "max_tokens": 40,
        "dropout": 0.0,
        "freeze_embeddings": False,
        # The profiles turn it on, and only some processors would then round to bfloat16.
        "mixed_precision": False,
        "steps": 150,
        "batch_size": 24,
        "learning_rate": 3e-3,
        "warmup": 0.1,
        "weight_decay": 0.01,
        "max_gradient_norm": 1.0,
        "validate_every": 100,
        "dev_sentences_per_style": 10,
    } | changes


RANKING = {
    "style_weight": 4.0,
    "style_margin": 2.0,
    "leftover_weight": 2.0,
    "lean_weight": 2.0,
    "tagger_weight": 0.5,
    "span_cost": 0.5,
    "word_cost": 1.0,
    "repeat_cost": 1.0,
    "content_weight": 3.0,
    "style_discount": 0.5,
}
EFFORTS = [
    {"below": 0, "fresh": 1, "further": 0, "beams": 3, "checked": 2},
    {"below": -6, "fresh": 3, "further": 2, "beams": 3, "checked": 4},
]
PROOFREADING = {"fluency_weight": 0.5, "word_allowance": 1.0, "clash_weight": 1.0}
EDITING = {"ranking": RANKING, "proofreading": PROOFREADING, "efforts": EFFORTS, "boldness": 1.0}


LANGUAGE = {
    "vocabulary": 100,
    "steps": 150,
    "batch_size": 6,
    "learning_rate": 1e-2,
    "warmup": 0.1,
    "weight_decay": 0.0,
    "max_gradient_norm": 1.0,
    "validate_every": 100,
    "dev_sentences_per_style": 10,
}


def editor(model, **changes):
    own = {
        "decoder_layers": 1,
        "vocabulary": 100,
        "longest_fill": 3,
        "spoiled_per_step": 2.0,
        "searched_per_step": [1.0],
        "ranking": RANKING,
        "efforts": EFFORTS,
        "tagger_epochs": 2.0,
        "tagger_rate": 3e-3,
    }
    return fine_tuning(model, **own | changes)


def student(model, **changes):
    return fine_tuning(model, **{"judged_per_step": 8, "learning_rate": 1e-2} | changes)


def from_scratch(**changes):
    return {
        "width": 32,
        "heads": 2,
        "layers": 1,
        "feed_forward": 64,
        "dropout": 0.0,
        "tie_embeddings": True,
        "min_count": 1,
        "max_words": 8,
        "word_drop": 0.0,
        "unknown_share": 0.03,
        "mixed_precision": False,
        "steps": 400,
        "batch_size": 24,
        "learning_rate": 5e-3,
        "rate_decay": "linear",
        "warmup": 0.05,
        "weight_decay": 0.0,
        "max_gradient_norm": 5.0,
        "validate_every": 50,
        "dev_sentences_per_style": 20,
    } | changes


def train_weights(name, artefacts, settings, checkpoints, out):
    method = find_method(name)
    inputs = {needed: artefacts[needed] for needed in method.inputs}
    budget = Budget(parse(method.train_settings, settings, name))
    training.train_method(inputs, name, method.train, budget, 0, None, checkpoints, out)


def package_method(name, trained, artefacts, transfer_settings, out):
    method = find_method(name)
    parts = {part: artefacts[part] for part in method.parts if part in artefacts}
    package(
        parts | {"trained": trained}, parse(method.transfer_settings, transfer_settings, name), out
    )
    return out


def train_method(name, artefacts, folder, settings, transfer_settings):
    train_weights(name, artefacts, settings, folder / "work", folder / "trained")
    return package_method(name, folder / "trained", artefacts, transfer_settings, folder / "model")


def share_transferred(model, target):
    """Of the other styles' sentences, those that change to a target adjective and no further."""
    sources = [line for line in LINES if line not in CORPUS[target]]
    pairs = zip(sources, model.transfer(sources, target), strict=True)
    return fmean(b in CORPUS[target] and a.split()[:3] == b.split()[:3] for a, b in pairs)
