"""The Delete Transformer against salience, on dev: python -m benchmarks.deleters DATASET"""

import random
from dataclasses import replace
from statistics import fmean

from stages.stage import Stage, run
from tst.attributes.attention import AttentionDeleter
from tst.attributes.classifier import StyleClassifier
from tst.attributes.deleters import Deleter
from tst.attributes.deletion import Deletion
from tst.attributes.salience import SalienceDeleter
from tst.corpus.splits import read_tokenized_split
from tst.evaluation.fasttext_judge import FastTextJudge
from tst.report.tables import markdown_table
from tst.storage.files import read_json


def main(stage: Stage) -> None:
    dev = read_tokenized_split(stage.path("tokens"), "dev")
    styles = [style for style, sentences in dev.items() for _ in sentences]
    classifier = StyleClassifier.load(stage.path("classifier"))
    judge = FastTextJudge(stage.models / "fasttext-judge")

    def divide(deleter: Deleter) -> list[Deletion]:
        return [one for style, group in dev.items() for one in deleter.delete(group, style)]

    def measure(deletions: list[Deletion]) -> dict[str, float]:
        contents = [one.content for one in deletions]
        predicted = classifier.log_probabilities(contents).argmax(-1).tolist()
        removed = sum(len(one.positions) for one in deletions)
        shares = {
            "style_left_fasttext": fmean(judge.successes([" ".join(c) for c in contents], styles)),
            "style_left_transformer": fmean(
                classifier.styles[number] == style
                for number, style in zip(predicted, styles, strict=True)
            ),
            "words_removed": removed / sum(len(one.words) for one in deletions),
            "sentences_untouched": fmean(not one.positions for one in deletions),
        }
        return {name: round(100 * share, 2) for name, share in shares.items()}

    attention = AttentionDeleter(classifier, **read_json(stage.path("head")), gamma=None)
    by_rule, chance = divide(attention), random.Random(stage.seed)
    divisions = {
        "nothing": [Deletion(one.words, []) for one in by_rule],
        "as many words at random": [
            Deletion(one.words, sorted(chance.sample(range(len(one.words)), len(one.positions))))
            for one in by_rule
        ],
        "transformer, 1/2/3": by_rule,
        "transformer, gamma 0.2": divide(replace(attention, gamma=0.2)),
        "transformer, gamma 0.35": divide(replace(attention, gamma=0.35)),
        "salience": divide(SalienceDeleter.load(stage.path("markers"))),
    }
    scores = {name: measure(deletions) for name, deletions in divisions.items()}
    print(markdown_table(scores, "deleted"))
    record = stage.metrics / "benchmarks" / "deleters.json"
    stage.record(record, sentences=len(styles), scores=scores)


if __name__ == "__main__":
    run(main)
