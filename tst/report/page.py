"""Renders one self-contained HTML page with the scores, the plots and every rewrite."""

import base64
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import regex
from jinja2 import Environment, PackageLoader, StrictUndefined

from tst.corpus.benchmark import PUBLISHED, reference_name
from tst.evaluation.results import Results, columns_of, is_deviation
from tst.evaluation.rewrites import Rewrites
from tst.report.tables import is_significant, notes, without_test_against_copy

# As scoring splits, but for `n't`, which is one part however it is spaced.
_PART = regex.compile(r"n ?['’] ?t\b|(?:(?!n['’]t\b)[\p{L}\p{M}\p{N}])+|\S", regex.IGNORECASE)
# These sort with the lowest first. `unchanged` has no best: some sources need no change.
_LOWER_IS_BETTER, _HAS_NO_BEST = ("perplexity", "corpus_perplexity", "unchanged"), "unchanged"
_YARDSTICKS = ("copy", reference_name(synthetic=False), reference_name(synthetic=True))


def render_page(
    corpus: str, results: Results, rows: Mapping[str, Sequence[Rewrites]], plots: Sequence[Path]
) -> str:
    """Return the page's HTML. `rows` must include `copy`, and `plots` are PNG files to embed."""
    results = without_test_against_copy(results)
    environment = Environment(
        loader=PackageLoader("tst.report", "page_files"), autoescape=True, undefined=StrictUndefined
    )
    return environment.get_template("page.html").render(
        corpus=corpus,
        results=results,
        columns=columns_of(results),
        is_significant=is_significant,
        best=best_cells(results),
        contenders=_contenders(results),
        notes=notes(results),
        published=PUBLISHED,
        directions=[one.direction.name for one in rows["copy"]],
        plots={path.stem: base64.b64encode(path.read_bytes()).decode() for path in plots},
        browser=_browser_data(results, rows),
    )


def best_cells(results: Results) -> set[tuple[str, str]]:
    """Return the system and metric of each column's best score, and of any that prints alike."""
    best, contenders = set(), _contenders(results)
    for metric in columns_of(results):
        shown = {x: round(results[x][metric], 1) for x in contenders if metric in results[x]}
        if shown and metric != _HAS_NO_BEST:
            top = (min if metric in _LOWER_IS_BETTER else max)(shown.values())
            best |= {(system, metric) for system, score in shown.items() if score == top}
    return best


def mark_changes(source: str, output: str) -> list[str]:
    """Return `output` in pieces, kept from `source` and changed in turn.

    An empty change shows a deletion.
    """
    cuts = [0, *(cut for _, new in _changes(source, output) for cut in (new.start, new.stop))]
    return [output[start:end] for start, end in zip(cuts, [*cuts[1:], len(output)], strict=True)]


def deleted_words(source: str, output: str) -> list[str]:
    """Return what each change of `mark_changes` took out of `source`. An insertion took nothing."""
    return [source[old] for old, _ in _changes(source, output)]


def _contenders(results: Results) -> list[str]:
    """Copying would win every content column, so it competes only with a system that is alone.

    The references never do: they are scored against fewer references than the rest.
    """
    systems = [name for name in results if name not in _YARDSTICKS and not is_deviation(name)]
    return systems if len(systems) > 1 or "copy" not in results else ["copy", *systems]


def _browser_data(results: Results, rows: Mapping[str, Sequence[Rewrites]]) -> dict[str, Any]:
    """What page.js reads. `scores` is (system, metric, sentence), null for an absent metric."""
    systems = [name for name in rows if name != "copy"]
    sentences = [
        {
            "direction": one.direction.name,
            "line": line + 1,
            "source": source,
            "rewrites": [mark_changes(source, rows[name][turn].outputs[line]) for name in systems],
            "deleted": [deleted_words(source, rows[name][turn].outputs[line]) for name in systems],
        }
        for turn, one in enumerate(rows["copy"])
        for line, source in enumerate(one.direction.sentences)
    ]
    scores = [results.sentences.get(name, {}) for name in systems]
    metrics = [name for name in columns_of(results) if any(name in one for one in scores)]
    return {
        "systems": systems,
        "sentences": sentences,
        "metrics": metrics,
        "lowerIsBetter": _LOWER_IS_BETTER,
        "scores": [[one.get(name) for name in metrics] for one in scores],
    }


def _changes(source: str, output: str) -> Iterator[tuple[slice, slice]]:
    """Yield where each change lies in `source` and in `output`."""
    old, new = (list(_PART.finditer(text)) for text in (source, output))
    before, after = ([_key(part[0]) for part in parts] for parts in (old, new))
    for tag, a, b, c, d in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if tag != "equal":
            yield _span(old, a, b, len(source)), _span(new, c, d, len(output))


def _span(parts: Sequence[regex.Match[str]], start: int, end: int, length: int) -> slice:
    place = parts[start].start() if start < len(parts) else length
    return slice(place, parts[end - 1].end() if end > start else place)


def _key(part: str) -> str:
    return part.lower().replace(" ", "").replace("’", "'")
