"""Opens a model folder for `tst.load`, and rewrites a user's texts with it."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any, overload

from tst.api.requests import RewriteBatch, make_request, rewrite_all
from tst.config import describe_unknown
from tst.errors import TstError
from tst.methods.interface import Rewrite
from tst.methods.model import Model
from tst.methods.typed import Outcome, Request
from tst.storage.files import StrPath
from tst.tables.table import fold
from tst.training.hardware import Hardware, using

# As a source: a style that the model does not know, such as plain statement of fact.
OTHER = "other"


class StyleModel:
    """A trained model. `styles`, `method` and `scores` describe it."""

    def __init__(self, path: StrPath, *, device: str = "auto") -> None:
        self._hardware = Hardware().on(device)
        # Imported here, because `tst prompt --url` shares this module and needs no torch.
        import torch

        from tst.training.devices import find_device

        find_device(self._hardware)
        # Building a network draws its first weights, which must not use up the caller's numbers.
        with using(self._hardware), torch.random.fork_rng(devices=[]):
            self._model = Model(Path(path))
            self._rewrite = self._model.rewrite
            if self._model.declaration.word_level:
                # Imported here, because its classifier's library takes seconds to load.
                from tst.methods.passages import PassageRewriter

                self._rewrite = PassageRewriter(self._model).rewrite
        manifest = self._model.manifest
        self.styles: list[str] = manifest.styles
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
    ) -> list[Rewrite]:
        """Return each text's rewrite, with its `probability` of the style `to` and its `status`.

        Without a `source` style, sentences that already have the target style are left alone.
        `strength` runs from 0, which changes nothing, to 1. `attributes` are words for g-gst.
        No term in `keep` is changed. With `protect` off, a capital does not make a word a name.
        """
        request = self._request(to, source, strength, attributes, keep, protect)
        return rewrite_all(texts, partial(self._outcomes, request))

    def _request(
        self,
        to: str,
        source: str | None,
        strength: float,
        attributes: str | None,
        keep: str | Iterable[str],
        protect: bool,
    ) -> Request:
        target = self._style(to, self.styles)
        self._model.check_target(target)
        origin = None if source is None else self._style(source, [*self.styles, OTHER])
        changes = {} if attributes is None else {"attributes": {target: attributes}}
        if changes and not hasattr(self._model.settings, "attributes"):
            raise TstError(f"Only g-gst takes attributes, and this model is {self.method}.")
        return make_request(target, origin, strength, keep, protect, changes)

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
    """Return the model in the folder `path`, offline. `device` is auto, cpu, cuda or mps."""
    return StyleModel(path, device=device)


def open_rewriting(path: Path, device: str, **options: Any) -> RewriteBatch:
    """Return what rewrites a batch of texts with the model in `path`, by `rewrite`'s options."""
    model = StyleModel(path, device=device)
    return partial(model._outcomes, model._request(**options))
