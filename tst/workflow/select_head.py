"""The Delete Transformer and dev sentences to the head that deletes."""

from pathlib import Path

from tst.attributes.classifier import StyleClassifier
from tst.attributes.heads import score_heads
from tst.attributes.settings import HeadSettings
from tst.corpus.splits import read_tokenized_split, sample_each_style
from tst.storage.files import write_csv, write_json


def select_head(
    tokens: Path, classifier: Path, settings: HeadSettings, seed: int, out: Path, scores_out: Path
) -> None:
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
    write_csv(scores_out, rows)
    write_json(out, {"layer": best["layer"], "head": best["head"]})
