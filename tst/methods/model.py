"""A packaged model of any method, ready to rewrite text."""

from collections.abc import Sequence
from copy import copy
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from tst.config import Settings, describe_unknown, parse
from tst.errors import TstError
from tst.methods.interface import Configurable, Rewriter
from tst.methods.registry import find_method
from tst.storage.model_folder import read_model
from tst.text.tokens import words_of


class Model:
    def __init__(self, folder: Path, **changes: Any) -> None:
        """`changes` replace the transfer settings that the model was packaged with."""
        manifest = read_model(folder)
        if "transfer" not in manifest.settings:
            raise TstError(f"{folder} holds a part of a model ({manifest.kind}), not a whole one.")
        self.manifest, self.declaration = manifest, find_method(manifest.kind)
        self.method, self.styles = manifest.kind, manifest.styles
        self.settings = self._parse(manifest.settings["transfer"] | changes)
        self.rewriter: Rewriter = resolve_name(self.declaration.load)(folder, self.settings)

    def rewriter_with(self, changes: dict[str, Any]) -> Rewriter:
        """Shares this model's weights."""
        rewriter = copy(self.rewriter)
        if changes and isinstance(rewriter, Configurable):
            rewriter.configure(self._parse(self.settings.model_dump() | changes))
        return rewriter

    def _parse(self, chosen: dict[str, Any]) -> Settings:
        return parse(self.declaration.transfer_settings, chosen, "transfer")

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
