"""Tokenised splits to contents and attributes."""

from pathlib import Path
from statistics import median_high

from tst.attributes.attention import AttentionDeleter
from tst.attributes.classifier import StyleClassifier
from tst.attributes.deleters import Deleter, load_deleter
from tst.attributes.deletion import Deletion, write_deletions
from tst.attributes.settings import DeleteSettings
from tst.corpus.splits import SPLITS, read_tokenized_split, sample_each_style
from tst.storage.files import atomic_folder, write_json
from tst.text.tokens import Words


def delete(
    tokens: Path,
    classifier_folder: Path,
    deleter_folder: Path,
    settings: DeleteSettings,
    seed: int,
    out: Path,
) -> None:
    classifier = StyleClassifier.load(classifier_folder)
    deleter = load_deleter(deleter_folder, classifier)
    counts = {}
    with atomic_folder(out) as folder:
        for split in SPLITS:
            available = read_tokenized_split(tokens, split)
            # Dev keeps its doubtful sentences, as the test set does.
            floor = settings.min_confidence if split == "train" else 0.0
            kept = {}
            sample = sample_each_style(available, settings.sentences_per_style, seed)
            for style, sentences in sample.items():
                kept[style] = _delete_confident(deleter, classifier, sentences, style, floor)
                count = {
                    "available": len(available[style]),
                    "sampled": len(sentences),
                    "confident": len(kept[style]),
                }
                counts[f"{split}, {style}"] = count
                print(f"{split}, {style}:", ", ".join(f"{n:,} {k}" for k, n in count.items()))
            write_deletions(folder / f"{split}.json", kept)
        write_json(folder / "counts.json", counts)


def _delete_confident(
    deleter: Deleter, classifier: StyleClassifier, sentences: list[Words], style: str, floor: float
) -> list[Deletion]:
    if floor == 0:
        return deleter.delete(sentences, style)
    if isinstance(deleter, AttentionDeleter):
        deletions, probabilities = deleter.delete_and_classify(sentences)
    else:
        deletions = deleter.delete(sentences, style)
        probabilities = classifier.log_probabilities(sentences).exp()
    confidences = probabilities[:, classifier.styles.index(style)].tolist()
    # Where styles overlap, so few sentences reach the floor that a model would memorise them.
    floor = min(floor, median_high(confidences))
    return [one for one, value in zip(deletions, confidences, strict=True) if value >= floor]
