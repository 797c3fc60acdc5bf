"""A packaged model of any method, ready to rewrite text."""

from collections.abc import Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from tst.config import describe_unknown, parse
from tst.errors import TstError
from tst.methods.interface import Rewriter
from tst.methods.registry import find_method
from tst.storage.model_folder import read_model
from tst.text.tokens import words_of


class Model:
    def __init__(self, folder: Path, **changes: Any) -> None:
        """`changes` replace the transfer settings that the model was packaged with."""
        manifest = read_model(folder)
        if "transfer" not in manifest.settings:
            raise TstError(f"{folder} holds a part of a model ({manifest.kind}), not a whole one.")
        method = find_method(manifest.kind)
        chosen = manifest.settings["transfer"] | changes
        self.settings = parse(method.transfer_settings, chosen, "transfer")
        self.method, self.styles = manifest.kind, manifest.styles
        self.rewriter: Rewriter = resolve_name(method.load)(folder, self.settings)

    def transfer(self, sentences: Sequence[str], to: str, source: str | None = None) -> list[str]:
        """Rewrites are lower-cased and tokenised, like the benchmarks. Others stay as typed."""
        if to not in self.styles:
            raise TstError(describe_unknown("style", to, self.styles))
        originals = [words_of(sentence) for sentence in sentences]
        rewrites = self.rewriter.transfer(originals, source, to)
        return [
            sentence if rewrite == original else " ".join(rewrite)
            for sentence, original, rewrite in zip(sentences, originals, rewrites, strict=True)
        ]
