"""Measures the Delete Transformer's accuracy on the test set's own sentences."""

from statistics import fmean

from stages.stage import Stage, run
from tst.attributes.classifier import StyleClassifier
from tst.corpus.benchmark import read_benchmark
from tst.storage.files import write_json
from tst.text.tokens import words_of
from tst.training.hardware import Hardware, wanted_hardware


def main(stage: Stage, device: str) -> None:
    wanted_hardware.set(Hardware().on(device))
    classifier = StyleClassifier.load(stage.path("classifier"))
    is_right = []
    for direction in read_benchmark(stage.path("test")).directions:
        if direction.source in classifier.styles:
            sentences = [words_of(line) for line in direction.sentences]
            predicted = classifier.log_probabilities(sentences).argmax(-1).tolist()
            is_right += [classifier.styles[number] == direction.source for number in predicted]
    scores = {"test_accuracy": round(100 * fmean(is_right), 2)} if is_right else {}
    write_json(stage.metrics / "classifier.json", scores)


if __name__ == "__main__":
    run(main, "assess_classifier")
