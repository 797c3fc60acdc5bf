"""The toy corpus as a user would have it, and tiny settings for it."""

from itertools import product

from ruamel.yaml import YAML

from tests import toy
from tst.storage.files import write_lines
from tst.workflow.params import Params

HARD = "The soup at Zoë's was VILE. Order #4471 took 45 minutes 😡\nMail a.b@c.org: my tea is foul!"
TIMES = ["today", "then", "now", "once", "twice"]
SURVIVORS = ["Zoë", "#4471", "45", "😡", "\n", "a.b@c.org"]


def default_params():
    """A whole params file, in which no two blocks are shared."""
    return Params({}).content


def data_for(method):
    return "longer.csv" if method == "template" else "data.csv"


def small_params(gpt2, student, **changes):
    """Only the keys that differ, which are read much faster than a whole file."""
    block = {"train": toy.student(student, **{"steps": 2} | changes), "transfer": {"beams": 2}}
    judges = {"neural": {"language_model": gpt2}, "fasttext": {"buckets": 1000}}
    return {"judges": judges, "paired": block, "distilled": block}


def write_own_files(folder, bert, gpt2, t5):
    rows = [
        f"{(opening + line[:-2]).capitalize()}{line[-1]},{style.title()}"
        for opening in ("", "so ", "and ", "but ")
        for style, lines in toy.CORPUS.items()
        for line in lines
    ]
    write_lines(folder / "data.csv", ["Review,Mood", *rows])
    # Template borrows only from sentences with five words of content, which those above lack.
    longer = [
        f"{word} {noun} {verb} what we got {when} .,{style}"
        for style, words in toy.ADJECTIVES.items()
        for word, noun, verb, when in product(words, toy.NOUNS, ("is", "was"), TIMES)
    ]
    write_lines(folder / "longer.csv", ["Review,Mood", *longer])
    params = default_params()
    params["judges"]["neural"]["language_model"] = gpt2
    cpu = params["profiles"]["cpu"]
    for method in ("paired", "distilled"):
        cpu[method]["train"] |= toy.student(t5, steps=2)
    cpu["classifier"] = toy.fine_tuning(bert, batch_size=18, learning_rate=5e-3)
    cpu["language_model"] = toy.LANGUAGE
    for method in ("b-gst", "g-gst"):
        cpu[method]["train"] |= toy.fine_tuning(gpt2, batch_size=12, steps=120)
    cpu["editor"]["train"] |= toy.editor(t5, batch_size=12, steps=60)
    cpu["ale"]["train"] |= toy.from_scratch(steps=120)
    adversarial = {"pretraining_steps": 390, "pretraining_rate": 8e-3, "word_drop": 0.0}
    cpu["style-transformer"]["train"] |= toy.from_scratch() | adversarial
    YAML().dump(params, folder / "params.yaml")
