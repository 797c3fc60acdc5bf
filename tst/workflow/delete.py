"""Tokenised splits to contents and attributes, and the deleter that divided them."""

from pathlib import Path
from typing import Any

from tst.attributes.attention import AttentionDeleter
from tst.attributes.classifier import StyleClassifier
from tst.attributes.deleters import KIND, Deleter, load_deleter
from tst.attributes.deletion import Deletion, write_deletions
from tst.attributes.salience import SalienceDeleter
from tst.attributes.settings import DeleteSettings
from tst.corpus.splits import SPLITS, read_tokenized_split, sample_each_style
from tst.errors import TstError
from tst.storage.files import atomic_folder, read_json, write_json
from tst.storage.model_folder import Manifest, write_model
from tst.text.tokens import Words


def delete(
    tokens: Path,
    classifier_folder: Path,
    head: Path,
    markers: Path,
    settings: DeleteSettings,
    seed: int,
    deleter_out: Path,
    contents_out: Path,
) -> None:
    classifier = StyleClassifier.load(classifier_folder)
    _write_deleter(classifier.styles, head, markers, settings, deleter_out)
    deleter = load_deleter(deleter_out, classifier)
    counts = {}
    with atomic_folder(contents_out) as folder:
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


def _write_deleter(
    styles: list[str], head: Path, markers: Path, settings: DeleteSettings, out: Path
) -> None:
    chosen: dict[str, Any] = {"deleter": settings.deleter}
    if settings.deleter == "transformer":
        chosen |= read_json(head) | {"gamma": settings.gamma if settings.rule == "gamma" else None}
    with write_model(out, Manifest(KIND, styles, chosen)) as folder:
        if settings.deleter == "salience":
            SalienceDeleter.load(markers).save(folder)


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
    kept = [one for one, value in zip(deletions, confidences, strict=True) if value >= floor]
    if not kept:
        raise TstError(
            f"No {style} sentence reaches delete.min_confidence of {floor}. "
            "Lower it, or train the classifier for longer."
        )
    return kept
