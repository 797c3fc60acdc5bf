"""Opens a model folder for `tst.load`, and rewrites a user's texts with it."""

import sys
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, overload

from tst.api.hub import find_model
from tst.api.requests import Rewriting, check_estimate, make_request, rewrite_all
from tst.config import describe_unknown
from tst.errors import TstError
from tst.methods.interface import Rewrite
from tst.methods.model import Model
from tst.methods.pieces import PieceRewriter
from tst.methods.typed import Outcome, Request
from tst.storage.files import StrPath
from tst.tables.table import fold
from tst.training.hardware import Hardware, using

# As a source: a style that the model does not know, such as plain statement of fact.
OTHER = "other"


class StyleModel:
    """A trained model. `method`, `styles`, the `targets` among those, and `scores` describe it."""

    def __init__(self, path: StrPath, *, device: str = "auto") -> None:
        self._hardware = Hardware().on(device)
        if self._hardware.device not in ("auto", "cpu"):
            # Imported here, because a student on the CPU needs no torch.
            from tst.training.devices import find_device

            find_device(self._hardware)
        # Building a network draws its first weights, which must not use up the caller's numbers.
        torch = sys.modules.get("torch")
        with using(self._hardware), torch.random.fork_rng([]) if torch else nullcontext():
            self._model = Model(Path(path))
            self._rewrite = self._model.rewrite
            if self._model.declaration.word_level:
                # Imported here, because its classifier's library takes seconds to load.
                from tst.methods.passages import PassageRewriter

                self._rewrite = PassageRewriter(self._model).rewrite
        manifest = self._model.manifest
        self.styles: list[str] = manifest.styles
        self.targets: list[str] = manifest.targets
        self.method: str = manifest.kind
        self.scores: dict[str, float] = manifest.scores

    @overload
    def transfer(self, texts: str, to: str, **options: Any) -> str: ...
    @overload
    def transfer(self, texts: Iterable[str], to: str, **options: Any) -> list[str]: ...
    def transfer(self, texts: str | Iterable[str], to: str, **options: Any) -> str | list[str]:
        """Return a rewrite of each text in the style `to`, in order, or a string for a string.

        The options are those of `rewrite`.
        """
        rewrites = [one.text for one in self.rewrite(texts, to, **options)]
        return rewrites[0] if isinstance(texts, str) else rewrites

    def rewrite(
        self,
        texts: str | Iterable[str],
        to: str,
        *,
        source: str | None = None,
        strength: float = 0.5,
        attributes: str | None = None,
        keep: str | Iterable[str] = (),
        protect: bool = True,
        alternatives: int = 1,
        min_quality: float = 0.0,
    ) -> list[Rewrite]:
        """Return each text's rewrite, with its `probability` of the style `to` and its `status`.

        Without a `source` style, sentences that already have the target style are left alone.
        `strength` runs from 0, which changes nothing, to 1. `attributes` are words for g-gst.
        No term in `keep` is changed. With `protect` off, a capital does not make a word a name.

        Each result also has a `quality`, the model's estimate that it is good, and a list of up to
        so many `alternatives`, best first. Below `min_quality`, the source comes back instead.
        """
        options = strength, keep, protect, alternatives, min_quality
        request = self._settle(make_request(to, source, *options), attributes)
        return rewrite_all(texts, partial(self._outcomes, request))

    def _settle(self, asked: Request, attributes: str | None) -> Request:
        """Return the request in this model's own names for the styles, if it can be met."""
        target = self._style(asked.target, self.styles)
        self._model.check_target(target)
        source = None if asked.source is None else self._style(asked.source, [*self.styles, OTHER])
        changes = {} if attributes is None else {"attributes": {target: attributes}}
        if changes and not hasattr(self._model.settings, "attributes"):
            raise TstError(f"Only g-gst takes attributes, and this model is {self.method}.")
        request = replace(asked, target=target, source=source, changes=changes)
        check_estimate(request, self._model.estimates_quality(target))
        return request

    def _outcomes(self, request: Request, texts: list[str]) -> list[Outcome]:
        with using(self._hardware):
            return self._rewrite(texts, request)

    @staticmethod
    def _style(name: str, choices: list[str]) -> str:
        for choice in choices:
            if fold(choice) == fold(str(name)):
                return choice
        raise TstError(describe_unknown("style", name, choices))


def load(path: StrPath, *, device: str = "auto") -> StyleModel:
    """Return the model in a folder, or with an id such as "user/model" on the Hugging Face Hub.

    `device` is auto, cpu, cuda or mps.
    """
    return StyleModel(find_model(path), device=device)


def open_rewriting(path: Path, device: str, asked: Request, attributes: str | None) -> Rewriting:
    """Return what rewrites a batch of texts with the model in `path`."""
    model = StyleModel(path, device=device)
    rewrite = partial(model._outcomes, model._settle(asked, attributes))
    return Rewriting(rewrite, isinstance(model._model.rewriter, PieceRewriter))
