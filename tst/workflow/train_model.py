"""The pipeline's steps in a row, from clean splits to one method's trained weights."""

import warnings
from pathlib import Path
from statistics import fmean
from typing import Any

from tst.attributes.classifier import StyleClassifier
from tst.attributes.language_settings import LanguageSettings
from tst.attributes.retrieval.settings import IndexSettings
from tst.attributes.settings import DeleteSettings, HeadSettings, SalienceSettings
from tst.config import parse
from tst.corpus.splits import read_tokenized_split
from tst.methods.registry import find_method
from tst.training.schedule import FineTuning
from tst.workflow.budget import fit_budget, fit_confidence
from tst.workflow.count_markers import count_markers
from tst.workflow.count_words import count_words
from tst.workflow.delete import delete
from tst.workflow.index import build_index
from tst.workflow.make_deleter import make_deleter
from tst.workflow.recipe import write_recipes
from tst.workflow.select_head import select_head
from tst.workflow.tokenize import tokenize_splits
from tst.workflow.train import train
from tst.workflow.train_classifier import train_classifier
from tst.workflow.train_language_model import train_language_model

_FOLDERS = ("text", "tokens", "lexicon", "classifier", "markers", "deleter", "contents", "index")
# Li et al.'s threshold for their smallest corpus.
_SALIENCE = SalienceSettings(threshold=5, markers_per_style=7000)


def train_model(
    name: str, profile: dict[str, Any], sentences: int, seed: int, work: Path
) -> dict[str, Path]:
    """Reads `work/text`, and returns the artefacts. What `work` already holds is not made again."""
    method, checkpoints = find_method(name), work / "checkpoints"
    made = {folder: work / folder for folder in (*_FOLDERS, "language-model", "trained")}
    tokens, classifier = made["tokens"], made["classifier"]
    tokenize_splits(made["text"], tokens, work / "corpus.json")
    count_words(made["text"], made["lexicon"])
    if not classifier.exists():
        tuning = parse(FineTuning, fit_budget(profile["classifier"], sentences), "classifier")
        train_classifier(tokens, tuning, seed, checkpoints, classifier)
    accuracy = _balanced_accuracy(classifier, tokens)

    needed = {*method.trains_on, *method.transfers_with} - {"classifier"}
    if "language-model" in needed and not made["language-model"].exists():
        language = parse(LanguageSettings, profile["language_model"], "language_model")
        train_language_model(
            tokens, classifier, language, seed, checkpoints, made["language-model"]
        )
    if needed and not made["markers"].exists():
        count_markers(tokens, _SALIENCE, made["markers"])
    if needed - {"markers"} and not made["contents"].exists():
        floor = fit_confidence(profile["delete"]["min_confidence"], accuracy, sentences)
        rule = parse(DeleteSettings, profile["delete"] | {"min_confidence": floor}, "delete")
        head, choice = work / "head.json", parse(HeadSettings, profile["head"], "head")
        select_head(tokens, classifier, choice, seed, head, work / "heads.csv")
        make_deleter(head, made["markers"], rule, made["deleter"])
        delete(tokens, classifier, made["deleter"], rule, seed, made["contents"])
    if "index" in needed and not made["index"].exists():
        build_index(
            made["contents"], parse(IndexSettings, profile["index"], "index"), made["index"]
        )
    if not made["trained"].exists():
        recipe, settings = work / "recipe.json", fit_budget(profile[name]["train"], sentences)
        write_recipes(name, made, None, recipe, work / "unused.json")
        train(name, recipe, made, settings, seed, checkpoints, made["trained"])
    return made


def _balanced_accuracy(folder: Path, tokens: Path) -> float:
    """Warns when it is near chance."""
    classifier, dev = StyleClassifier.load(folder), read_tokenized_split(tokens, "dev")
    accuracy = 100 * fmean(
        (classifier.log_probabilities(dev[style]).argmax(-1) == number).double().mean().item()
        for number, style in enumerate(classifier.styles)
    )
    chance = 100 / len(dev)
    # On few sentences, luck reaches further above chance.
    luck = 2 * (chance * (100 - chance) / sum(map(len, dev.values()))) ** 0.5
    if accuracy < chance + max(10, luck):
        warnings.warn(
            f"The styles can hardly be told apart: the classifier gets {accuracy:.0f}% of held-out "
            f"sentences right, and guessing gets {chance:.0f}%. Expect poor rewrites.",
            stacklevel=1,
        )
    return accuracy
