"""Chooses a corpus's deleter, and divides its sentences into content and attributes."""

from collections.abc import Sequence
from pathlib import Path
from statistics import median_high
from typing import Protocol

from tst.attributes.attention import AttentionDeleter, score_heads
from tst.attributes.classifier import StyleClassifier
from tst.attributes.deletion import Deletion, write_deletions
from tst.attributes.salience import SalienceDeleter
from tst.attributes.settings import DeleteSettings, HeadSettings
from tst.corpus.splits import SPLITS, read_split, read_tokenized_split, sample_each_style
from tst.storage.files import atomic_folder, read_json, write_csv, write_json
from tst.storage.model_folder import Manifest, read_model, write_model
from tst.text.tokens import Words


class Deleter(Protocol):
    """Anything that picks out the words that carry a sentence's style."""

    def delete(self, sentences: Sequence[Words], style: str | None) -> list[Deletion]:
        """Return the sentences divided into content and attributes. `style` may be unknown."""


def load_deleter(folder: Path, classifier: StyleClassifier) -> Deleter:
    """Return the deleter saved in `folder`, by salience or by the attention of `classifier`."""
    settings = read_model(folder, "deleter").settings
    if settings["deleter"] == "salience":
        return SalienceDeleter.load(folder)
    return AttentionDeleter(classifier, settings["layer"], settings["head"], settings["gamma"])


def select_head(
    tokens: Path, classifier: Path, settings: HeadSettings, seed: int, out: Path, heads_out: Path
) -> None:
    """Score each attention head on dev. Write the best to `out`, and all scores to `heads_out`."""
    dev = sample_each_style(read_tokenized_split(tokens, "dev"), settings.sentences_per_style, seed)
    sentences = [words for group in dev.values() for words in group]
    scores = score_heads(StyleClassifier.load(classifier), sentences, settings)
    rows = [
        {"layer": layer, "head": head, "score": round(score, 6)}
        for layer, heads in enumerate(scores.tolist())
        for head, score in enumerate(heads)
    ]
    best = max(rows, key=lambda row: row["score"])
    print(f"Chose layer {best['layer']}, head {best['head']} (counting from zero)")
    write_csv(heads_out, rows)
    write_json(out, {"layer": best["layer"], "head": best["head"]})


def make_deleter(head: Path, markers: Path, settings: DeleteSettings, out: Path) -> None:
    """Save in `out` the deleter that `settings` name, from the chosen head or the markers."""
    gamma = settings.gamma if settings.rule == "gamma" else None
    chosen = {"deleter": settings.deleter, **read_json(head), "gamma": gamma}
    with write_model(out, Manifest("deleter", read_model(markers).styles, chosen)) as folder:
        if settings.deleter == "salience":
            SalienceDeleter.load(markers).save(folder)


def delete(
    tokens: Path,
    classifier_folder: Path,
    deleter_folder: Path,
    settings: DeleteSettings,
    seed: int,
    out: Path,
    may_lower_confidence: bool = False,
) -> None:
    """Divide the training and dev sentences into content and attributes, and save them in `out`.

    `may_lower_confidence` lets a small corpus or a weak classifier lower `min_confidence`.
    """
    classifier = StyleClassifier.load(classifier_folder)
    deleter = load_deleter(deleter_folder, classifier)
    least = settings.min_confidence
    if may_lower_confidence and least:
        least = _fit_confidence(least, classifier, tokens)
    counts = {}
    with atomic_folder(out) as folder:
        for split in SPLITS:
            available = read_tokenized_split(tokens, split)
            # Dev keeps its doubtful sentences, as the test set does.
            floor = least if split == "train" else 0.0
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


def _fit_confidence(wanted: float, classifier: StyleClassifier, tokens: Path) -> float:
    """Leaving out doubtful sentences needs a sure classifier, and sentences to spare."""
    accuracy = classifier.balanced_accuracy(read_tokenized_split(tokens, "dev"))
    sentences = sum(map(len, read_split(tokens, "train").values()))
    if accuracy >= 90 and sentences >= 20_000:
        return wanted
    if (fitted := 0.0 if accuracy < 80 else min(wanted, 0.5)) < wanted:
        print(
            f"delete: min_confidence is {fitted}, not {wanted}, for {sentences:,} sentences and a "
            f"classifier that gets {accuracy:.0f}% right."
        )
    return fitted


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
    if (middle := median_high(confidences)) < floor:
        print(f"{style}: min_confidence is {middle:.2f}, since {floor} would leave out over half.")
        floor = middle
    return [one for one, value in zip(deletions, confidences, strict=True) if value >= floor]
