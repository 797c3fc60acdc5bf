"""Renders one self-contained HTML page with the scores, the plots and every rewrite."""

import base64
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from pathlib import Path

import regex
from jinja2 import Environment, PackageLoader, StrictUndefined

from tst.corpus.benchmark import PUBLISHED
from tst.evaluation.results import Results
from tst.evaluation.rewrites import Rewrites
from tst.report.tables import columns_of, is_significant, notes

# As scoring splits, but for `n't`, which is one part however it is spaced.
_PART = regex.compile(r"n ?['’] ?t\b|(?:(?!n['’]t\b)[\p{L}\p{M}\p{N}])+|\S", regex.IGNORECASE)


def render_page(
    corpus: str, results: Results, rows: Mapping[str, Sequence[Rewrites]], plots: Sequence[Path]
) -> str:
    """Return the page's HTML. `rows` must include `copy`, and `plots` are PNG files to embed."""
    systems = [name for name in rows if name != "copy"]
    sentences = [
        {
            "direction": one.direction.name,
            "line": line + 1,
            "source": source,
            "rewrites": [mark_changes(source, rows[name][turn].outputs[line]) for name in systems],
        }
        for turn, one in enumerate(rows["copy"])
        for line, source in enumerate(one.direction.sentences)
    ]
    environment = Environment(
        loader=PackageLoader("tst.report", "page_files"), autoescape=True, undefined=StrictUndefined
    )
    return environment.get_template("page.html").render(
        corpus=corpus,
        results=results,
        columns=columns_of(results),
        is_significant=is_significant,
        notes=notes(results),
        published=PUBLISHED,
        directions=[one.direction.name for one in rows["copy"]],
        plots={path.stem: base64.b64encode(path.read_bytes()).decode() for path in plots},
        browser={"systems": systems, "sentences": sentences},
    )


def mark_changes(source: str, output: str) -> list[str]:
    """Return `output` in pieces, kept from `source` and changed in turn.

    An empty change shows a deletion.
    """
    parts = list(_PART.finditer(output))
    before, after = ([_key(part[0]) for part in text] for text in (_PART.finditer(source), parts))
    cuts = [0]
    for tag, _, _, start, end in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if tag != "equal":
            place = parts[start].start() if start < len(parts) else len(output)
            cuts += [place, parts[end - 1].end() if end > start else place]
    return [output[start:end] for start, end in zip(cuts, [*cuts[1:], len(output)], strict=True)]


def _key(part: str) -> str:
    return part.lower().replace(" ", "").replace("’", "'")
