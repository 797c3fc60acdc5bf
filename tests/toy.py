"""A corpus in which one adjective carries the style, and the steps that learn from it."""

from itertools import product

from tst.workflow.package import package
from tst.workflow.recipe import write_recipes
from tst.workflow.train import train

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


def fine_tuning(model, **changes):
    return {
        "model": model,
        "max_tokens": 40,
        "dropout": 0.0,
        "freeze_embeddings": False,
        "steps": 150,
        "batch_size": 24,
        "learning_rate": 3e-3,
        "warmup": 0.1,
        "weight_decay": 0.01,
        "max_gradient_norm": 1.0,
        "validate_every": 100,
        "dev_sentences_per_style": 10,
    } | changes


def train_method(name, artefacts, folder, settings, transfer_settings):
    write_recipes(name, artefacts, None, folder / "train.json", folder / "transfer.json")
    train(name, folder / "train.json", artefacts, settings, 0, folder / "work", folder / "trained")
    package(folder / "trained", artefacts, transfer_settings, folder / "model")
    return folder / "model"
