"""The two papers' tables by their own recipes: python -m benchmarks.papers FOLDER

FOLDER holds `<dataset>/<system>.<source>-to-<target>.txt`. These recipes are no metrics of ours.
"""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import fmean

import nltk
import vaderSentiment
from nltk.sentiment.vader import SentimentIntensityAnalyzer
from nltk.translate.bleu_score import corpus_bleu
from sacrebleu.metrics.bleu import BLEU
from sacremoses import MosesDetokenizer

from stages.stage import plain_errors
from tst.api.sentence_sets import CatalogSet
from tst.corpus.benchmark import SENTIMENTS, Direction
from tst.corpus.download import fetch_files
from tst.evaluation.gleu import gleu_from, gleu_statistics
from tst.evaluation.judges import Judges
from tst.evaluation.metrics import Scorer
from tst.evaluation.rewrites import Pooled, Rewrites
from tst.evaluation.settings import NeuralJudgeSettings
from tst.report.tables import markdown_table
from tst.storage.files import read_lines, write_json
from tst.tables.table import open_table

Table = dict[str, dict[str, float]]
_LI = ["cross-aligned", "style-embedding", "multi-decoder", "delete-only", "delete-and-retrieve"]
_RAW_REFERENCE = {"yelp": "human-raw", "amazon": "human-raw", "captions": "human-0"}
_STANDARD = Scorer(Judges(NeuralJudgeSettings(), True, None), ["vader", "self_bleu"])


def sudhakar_table(folder: Path, dataset: str) -> Table:
    """Table 4 with its slips, the same recipes without them, and our gleu and self_bleu."""
    test, reference = CatalogSet(dataset), _RAW_REFERENCE[dataset]
    standard = Scorer(_STANDARD.judges, ["gleu", "self_bleu"])
    table = {}
    for system in ["copy", *_LI, "g-gst", "b-gst", reference]:
        aligned = _read(folder / dataset, system, test.benchmark.directions, reference)
        slipped = _with_slips(aligned, dataset, system, test)
        bls = _mean(_bls, aligned)
        table[system] = {
            "GL": _mean(_gl, slipped[:1] if dataset == "amazon" else slipped),
            "GL_repaired": _mean(_gl, aligned),
            "BLs": bls if slipped is aligned else _mean(_bls, slipped),
            "BLs_repaired": bls,
        } | standard.score(aligned)
    return table


def cui_table(folder: Path) -> Table:
    """Table 1, which prints the two models' accuracies the wrong way round."""
    directions, detokenizer = CatalogSet("yelp").benchmark.directions, MosesDetokenizer("en")
    analyzer = _nltk_vader()
    table = {}
    for system in ("style-transformer-cui", "ale-cui", "human-0", "copy"):
        rewrites = _read(folder / "yelp", system, directions, "human-0")
        pooled = Pooled.of(rewrites)
        sources, outputs = (
            [detokenizer.detokenize(line.split()) for line in lines]
            for lines in (pooled.sources, pooled.outputs)
        )
        # A score of zero succeeds in both directions.
        successes = [
            SENTIMENTS[target] * analyzer.polarity_scores(output)["compound"] >= 0
            for output, target in zip(pooled.outputs, pooled.targets, strict=True)
        ]
        table[system] = {
            "accuracy": round(100 * fmean(successes), 2),
            "BLEU": round(BLEU().corpus_score(outputs, [sources]).score, 2),
        } | _STANDARD.score(rewrites)
    return table


def _read(folder: Path, system: str, directions: list[Direction], reference: str) -> list[Rewrites]:
    rewrites = []
    for one in directions:
        sources, outputs, references = (
            read_lines(one.output_file(folder, name)) for name in ("copy", system, reference)
        )
        rewrites.append(Rewrites(Direction(one.source, one.target, sources, [references]), outputs))
    return rewrites


def _with_slips(
    aligned: list[Rewrites], dataset: str, system: str, test: CatalogSet
) -> list[Rewrites]:
    if (dataset, system) == ("captions", "g-gst"):
        # Empty outputs were dropped, which shifted the rest.
        kept = [(one.direction, list(filter(None, one.outputs))) for one in aligned]
        return [_paired(d.sentences[: len(x)], d.references[0][: len(x)], x) for d, x in kept]
    if dataset == "amazon" and system in _LI:
        # The authors' table lists these outputs in another order than its sources.
        files = test.dataset.published["b-gst"]
        fetch_files(test.dataset, files, test.raw)
        columns = ("Source", "HUMAN", system.replace("-", ""))
        return [_paired(*_read_columns(test.raw / file.location, columns)) for file in files]
    return aligned


def _read_columns(path: Path, names: tuple[str, ...]) -> list[list[str]]:
    """With their spacing, which BLEU over characters counts."""
    with open_table(path, names) as table:
        rows = [row.cells for row in table.rows]
    return [[row[place] for row in rows] for place in map(table.place_of, names)]


def _paired(sources: list[str], references: list[str], outputs: list[str]) -> Rewrites:
    return Rewrites(Direction("", "", sources, [references]), outputs)


def _gl(one: Rewrites) -> float:
    """GLEU on white-space tokens, against cased and untokenised references."""
    sources, references = one.direction.sentences, one.direction.references[0]
    return gleu_from(gleu_statistics(sources, one.outputs, references, form=str).sum(0))


def _bls(one: Rewrites) -> float:
    """BLEU over characters, with the source as the hypothesis."""
    return float(100 * corpus_bleu([[line] for line in one.outputs], one.direction.sentences))


def _mean(recipe: Callable[[Rewrites], float], rewrites: list[Rewrites]) -> float:
    return round(fmean(map(recipe, rewrites)), 2)


def _nltk_vader() -> SentimentIntensityAnalyzer:
    """With vaderSentiment's lexicon, since NLTK's own is a separate download."""
    lexicon = read_lines(Path(vaderSentiment.__path__[0], "vader_lexicon.txt"))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "lexicon.txt").write_text("\n".join(filter(None, lexicon)), encoding="utf-8")
        nltk.data.path.append(folder)
        try:
            return SentimentIntensityAnalyzer("lexicon.txt")
        finally:
            nltk.data.path.remove(folder)


def main(folder: Path) -> None:
    tables = {f"sudhakar, {name}": sudhakar_table(folder, name) for name in _RAW_REFERENCE}
    tables["cui, yelp"] = cui_table(folder)
    for name, table in tables.items():
        print(markdown_table(table, name))
    write_json(Path("metrics/benchmarks/papers.json"), tables)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    with plain_errors():
        main(parser.parse_args().folder)
