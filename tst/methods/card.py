"""Writes a model folder's card: what the model does, its scores, and its base models' terms."""

import shlex
from pathlib import Path
from typing import Any

from tst.config import Settings
from tst.storage.files import read_json, write_text
from tst.storage.model_folder import CARD, MANIFEST, Manifest

# Of the default models, as their own cards state them.
_LICENCES = {
    "distilbert/distilgpt2": "Apache 2.0",
    "facebook/bart-base": "Apache 2.0",
    "google-bert/bert-base-uncased": "Apache 2.0",
    "google-t5/t5-base": "Apache 2.0",
    "google-t5/t5-small": "Apache 2.0",
    "HuggingFaceTB/SmolLM2-1.7B-Instruct": "Apache 2.0",
    "openai-community/openai-gpt": "MIT",
    "sentence-transformers/all-MiniLM-L6-v2": "Apache 2.0",
}
# Users' own names stand only in indented blocks, where Markdown is plain text.
_TEXT = """\
---
tags: [text-style-transfer, tst]
---

# A text style transfer model

It rewrites text into another style, and keeps the content. The Python package `tst` trained it.

{facts}

To use it, give this folder, or its id on the Hugging Face Hub, as `MODEL`:

{command}

A rewrite can be ungrammatical, lose content or invent facts. The model is no safety filter.

## Scores

{scored_on}

{scores}

## Terms

{sources}

The terms of the training text apply too, and the model can repeat parts of that text.
"""


def write_card(folder: Path, manifest: Manifest, settings: Settings) -> None:
    """Describe the whole model in `folder`, whose parts are there. It rewrites by `settings`."""
    facts = {
        "method": manifest.kind,
        "styles": ", ".join(manifest.styles),
        "writes": ", ".join(manifest.targets),
    }
    scores = {name: f"{value:.4g}" for name, value in manifest.scores.items()}
    bases = _bases(folder, manifest, settings)
    sources = {name: _LICENCES.get(name, "see its own terms") for name in bases}
    text = _TEXT.format(
        facts=_listed(facts),
        command=_indented(f"tst transfer MODEL text.txt --to {shlex.quote(manifest.targets[-1])}"),
        scored_on="They are from sentences that were held out of its training."
        if scores
        else "It has none.",
        scores=_listed(scores),
        sources=f"It builds on these models:\n\n{_listed(sources)}"
        if sources
        else "It builds on no pretrained model.",
    )
    write_text(folder / CARD, text)


def _bases(folder: Path, manifest: Manifest, settings: Settings) -> list[str]:
    """Those that a part was tuned from or calls on, and the teacher."""
    parts = [read_json(path)["settings"] for path in sorted(folder.glob(f"*/{MANIFEST}"))]
    names: list[Any] = [part.get("model") for part in parts]
    names += [getattr(settings, "model_name", None)]
    names += [manifest.details.get("teaching", {}).get("teacher")]
    # A folder's place on this machine is nobody's business.
    return [Path(x).name if Path(x).is_dir() else x for x in names if isinstance(x, str)]


def _listed(values: dict[str, str]) -> str:
    return "\n".join(_indented(f"{name}: {value}") for name, value in values.items())


def _indented(line: str) -> str:
    return "    " + " ".join(line.split())
