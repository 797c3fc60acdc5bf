"""Rewrites a fresh draw of dev sentences with several models, and makes a sheet to read blind.

python -m benchmarks.reading DATASET FOLDER NAME=MODEL[,KEY=VALUE...]... [--seed N] [--items N]

It also prints what may steer a method besides a reading: no judge of the evaluation takes part.
`--signals` records what `benchmarks.quality` needs of a student, which takes several times as long.
"""

import argparse
import json
import random
from pathlib import Path
from statistics import fmean

from benchmarks.quality import SIGNALS, record_signals
from stages.stage import Stage, plain_errors
from tst.attributes.linear import LinearClassifier
from tst.config import parse_setting
from tst.corpus.benchmark import Direction, read_traits
from tst.corpus.splits import read_split
from tst.evaluation.bleu import bleu_from, bleu_statistics
from tst.evaluation.outputs import Rows
from tst.evaluation.rewrites import Rewrites
from tst.methods.model import Model
from tst.methods.paired.decoding import StudentRewriter
from tst.report.tables import markdown_table
from tst.storage.cache import remembered
from tst.storage.digests import digest_code, digest_file
from tst.storage.files import read_json, write_json, write_text
from tst.storage.model_folder import MANIFEST
from tst.survey.rating_sheet import make_rating
from tst.workflow.building import make

# As in the test sets of the sentiment corpora. Shorter sentences have no content to keep.
_LEAST_WORDS = 7


def draw(stage: Stage, items: int, seed: int) -> list[Direction]:
    """Return `items` dev sentences, shared evenly among the directions, with any reference."""
    dev, pairs = read_split(stage.path("text"), "dev"), read_json(stage.path("pairs") / "dev.json")
    least = _LEAST_WORDS if read_traits(stage.path("traits")).sentiment else 1
    turns = [(a, b) for a in dev for b in dev if a != b and stage.to in (None, b)]
    directions, chance = [], random.Random(seed)
    for source, target in turns:
        first = {pair[source]: pair[target] for pair in reversed(pairs)}
        offered = sorted({text for text in first or dev[source] if len(text.split()) >= least})
        drawn = chance.sample(offered, min(len(offered), items // len(turns)))
        references = [[first[text] for text in drawn]] if pairs else []
        directions.append(Direction(source, target, drawn, references))
    return directions


def open_model(described: str) -> Model:
    """Return the model `MODEL[,KEY=VALUE...]`."""
    folder, *settings = described.split(",")
    return Model(Path(folder), **dict(map(parse_setting, settings)))


def rewrite(model: Model, directions: list[Direction]) -> list[Rewrites]:
    """Return the model's rewrites. They are cached, being slow."""
    manifest, code = digest_file(model.folder / MANIFEST), digest_code(model.declaration.load)
    made_by = [manifest, model.settings.model_dump(), code]

    def of(one: Direction) -> list[str]:
        def transfer(texts: list[str]) -> list[str]:
            return model.transfer(texts, one.target, one.source)

        return remembered([made_by, one.name], one.sentences, transfer, "rewrites")

    return [Rewrites(one, of(one)) for one in directions]


def describe(rewrites: Rewrites, classifier: LinearClassifier) -> dict[str, float]:
    """Return a linear classifier's accuracy, and BLEU against the sources and any references."""
    direction, outputs = rewrites.direction, rewrites.outputs
    has_style = classifier.probabilities(outputs, direction.target) > 0.5
    sets = {"self_bleu": [direction.sentences], "ref_bleu": direction.references}
    bleus = {key: bleu_from(bleu_statistics(outputs, x).sum(0)) for key, x in sets.items() if x}
    unchanged = fmean(a == b for a, b in zip(outputs, direction.sentences, strict=True))
    return {"linear_accuracy": 100 * fmean(has_style), **bleus, "unchanged": 100 * unchanged}


def main(
    dataset: str, folder: Path, systems: list[str], seed: int, items: int, signals: bool
) -> None:
    stage = Stage(dataset)
    make(stage, "text")
    directions = draw(stage, items, seed)
    rows: Rows = {}
    recorded = {}
    for name, _, described in (system.partition("=") for system in systems):
        rows[name] = rewrite(model := open_model(described), directions)
        if signals and isinstance(model.rewriter, StudentRewriter):
            recorded[name] = {one.name: record_signals(model, one) for one in directions}
    if recorded:
        write_text(folder / SIGNALS, json.dumps(recorded).replace("}, ", "},\n") + "\n")
    if directions[0].references:
        rows["human"] = [Rewrites(one, one.references[0]) for one in directions]
    classifier = LinearClassifier(read_split(stage.path("text"), "train"))
    scores = {
        f"{name}, to {one.direction.target}": describe(one, classifier)
        for name, row in rows.items()
        for one in row
    }
    print(markdown_table(scores))
    texts = {name: [text for one in row for text in one.outputs] for name, row in rows.items()}
    sources = [text for one in directions for text in one.sentences]
    write_json(folder / "rewrites.json", {"source": sources} | texts)
    make_rating(rows, items, seed, folder / "sheet.csv", folder / "key.json", f"{dataset} dev")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("dataset")
    parser.add_argument("folder", type=Path)
    parser.add_argument("systems", nargs="+")
    parser.add_argument("--seed", default=0, type=int)
    parser.add_argument("--items", default=100, type=int)
    parser.add_argument("--signals", action="store_true")
    with plain_errors():
        main(**vars(parser.parse_args()))
