"""Scores rewrites for `tst.evaluate`, on a catalog dataset or against a user's own sentences."""

import os
import sys
import warnings
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tst.api.destinations import check_destination
from tst.api.sentence_sets import CatalogSet, OwnSet, Texts, each_output
from tst.config import describe_unknown
from tst.corpus.benchmark import PUBLISHED, SENTIMENTS, Benchmark
from tst.corpus.labelled import read_labelled
from tst.corpus.leaks import match_keys
from tst.corpus.own import hold_out
from tst.errors import TstError
from tst.evaluation.comparison import assess_judges, compare, real_test_text
from tst.evaluation.judges import Judges, cached_trainer
from tst.evaluation.metrics import METRICS, Scorer
from tst.evaluation.outputs import Rows, between_copy_and_reference
from tst.evaluation.results import Results, summarise_seeds
from tst.evaluation.sentence_file import write_sentences
from tst.evaluation.settings import NeuralJudgeSettings
from tst.storage.files import StrPath, write_text
from tst.tables.user_file import FileOptions
from tst.training.hardware import Hardware, using

# Its judge takes minutes to train.
_ON_REQUEST = "corpus_perplexity"


class _Contest(NamedTuple):
    rows: Rows
    benchmark: Benchmark
    judges: Judges
    real_text: dict[str, list[str]]


def evaluate(
    prefixes: StrPath | Sequence[StrPath] = (),
    *,
    dataset: str | None = None,
    published: bool = False,
    source: Texts | None = None,
    output: Texts | Sequence[Texts] | None = None,
    references: Sequence[Texts] = (),
    to: str | None = None,
    data: StrPath | None = None,
    text_column: str | None = None,
    style_column: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    metrics: str | Sequence[str] | None = None,
    against: str | None = None,
    html: StrPath | None = None,
    sentences: StrPath | None = None,
    device: str = "auto",
) -> Results:
    """Score `prefixes` on a `dataset`, or `output` against its `source`.

    Returns `{system: {metric: number}}`. The arguments are those of `tst evaluate`; `source`,
    `output` and each of `references` may be a file or a list of texts. For several systems,
    `output` is a list of `Path`s or of lists of texts: in a list, a string is always a text.
    """
    asked, options = _parse_metrics(metrics), FileOptions(encoding, sheet, are_shared=True)
    if sheet and not data:
        raise TstError("--sheet picks a sheet of --data, which was not given.")
    systems = [prefixes] if isinstance(prefixes, str | os.PathLike) else list(prefixes)
    names_benchmark = bool(dataset or systems or published)
    names_own_text = any(one is not None for one in (source, output, to, data)) or references
    sets = [references] if isinstance(references, str | os.PathLike) else references
    outputs = [] if output is None else each_output(output)
    if sentences is not None and Path(sentences).suffix.lower() != ".csv":
        raise TstError(f"{sentences} should end in .csv.")
    for path in (html, sentences):
        if path is not None:
            check_destination(Path(path), [source, *outputs, *sets, data])
    # Trainers report on standard output, which a caller may be piping.
    with redirect_stdout(sys.stderr), using(Hardware().on(device)):
        if dataset and (systems or published) and not names_own_text:
            contest = _on_dataset(CatalogSet(dataset), systems, published, against, options)
        elif source is not None and outputs and to and not names_benchmark:
            styles = read_labelled(Path(data), text_column, style_column, options) if data else None
            test = OwnSet.of(source, sets, to, options)
            contest = _on_own_text(test, test.read(outputs, options), styles)
        else:
            raise TstError("Give either PREFIX... with --dataset, or --source, --output and --to.")

        scorer = Scorer(contest.judges, asked or set(METRICS) - {_ON_REQUEST})
        rows = between_copy_and_reference(contest.rows, contest.benchmark)
        results = compare(rows, contest.benchmark, scorer, against)
        results.judges = assess_judges(scorer, contest.real_text)
    results.update(summarise_seeds(results))
    if absent := [name for name in asked if name not in results.signature and metrics != "all"]:
        reasons = "; ".join(f"{name} {METRICS[name].needs}" for name in absent)
        warnings.warn(f"Left out: {reasons}.", stacklevel=2)
    if sentences is not None:
        write_sentences(Path(sentences), rows, results.sentences)
    if html is not None:
        # Imported here, because pandas is slow to load and a faulty file should be refused at once.
        from tst.report.page import render_page

        write_text(Path(html), render_page(dataset or f"To {to}", results, rows, plots=[]))
    return results


def _parse_metrics(metrics: str | Sequence[str] | None) -> list[str]:
    if metrics == "all":
        return list(METRICS)
    names = metrics.split(",") if isinstance(metrics, str) else metrics or []
    for name in names:
        if name.strip() not in METRICS:
            raise TstError(describe_unknown("metric", name, [*METRICS, "all"]))
    return [name.strip() for name in names]


def _on_dataset(
    test: CatalogSet,
    systems: list[StrPath],
    published: bool,
    against: str | None,
    options: FileOptions,
) -> _Contest:
    others = test.published if published else []
    if against is not None and against.startswith(PUBLISHED):
        others.append(against)
    rows = test.read([*systems, *others], options)
    return _Contest(rows, test.benchmark, test.judges(), real_test_text(test.benchmark))


def _on_own_text(test: OwnSet, rows: Rows, styles: dict[str, list[str]] | None) -> _Contest:
    benchmark = test.benchmark
    if styles is None:
        return _Contest(
            rows, benchmark, Judges(NeuralJudgeSettings(), benchmark.sentiment, None), {}
        )
    if (target := benchmark.directions[0].target) not in styles:
        raise TstError(describe_unknown("style", target, styles))
    train, dev = hold_out(styles, match_keys(benchmark.texts))
    # Trained whatever the styles are called, so that their names change no score.
    settings = NeuralJudgeSettings(sentiment_model=None)
    trainer = cached_trainer(lambda: {"train": train, "dev": dev}, settings)
    benchmark = replace(benchmark, sentiment=set(styles) == set(SENTIMENTS))
    return _Contest(rows, benchmark, Judges(settings, benchmark.sentiment, trainer), dev)
