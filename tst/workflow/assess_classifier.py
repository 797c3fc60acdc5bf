"""The Delete Transformer's accuracy on real test sentences."""

from pathlib import Path
from statistics import fmean

from tst.attributes.classifier import StyleClassifier
from tst.corpus.benchmark import read_benchmark
from tst.storage.files import write_json
from tst.text.tokens import words_of


def assess_classifier(folder: Path, test: Path, out: Path) -> None:
    classifier = StyleClassifier.load(folder)
    is_right = []
    for direction in read_benchmark(test).directions:
        if direction.source in classifier.styles:
            sentences = [words_of(line) for line in direction.sentences]
            predicted = classifier.log_probabilities(sentences).argmax(-1).tolist()
            is_right += [classifier.styles[number] == direction.source for number in predicted]
    write_json(out, {"test_accuracy": round(100 * fmean(is_right), 2)} if is_right else {})
