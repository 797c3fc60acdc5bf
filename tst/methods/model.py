"""Puts a method's model folder together, opens one of any method, and rewrites text with it."""

import shutil
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from tst.config import Settings, describe_unknown, parse
from tst.corpus.benchmark import read_benchmark
from tst.errors import TstError
from tst.methods.card import write_card
from tst.methods.interface import TRAINED, Configurable, Rewrite, Rewriter
from tst.methods.pieces import PieceRewriter
from tst.methods.registry import find_method, known_methods
from tst.methods.typed import Outcome, Request
from tst.storage.files import atomic_folder, read_json, write_lines
from tst.storage.model_folder import MANIFEST, Manifest, read_model, write_model
from tst.text.placeholders import PLACEHOLDER, keeps_markup, set_aside


class Model:
    """A loaded method. What the method writes is returned exactly as it wrote it."""

    def __init__(self, folder: Path, **changes: Any) -> None:
        """Load `folder`. `changes` replace the transfer settings that it was saved with."""
        manifest = read_model(folder)
        if "transfer" not in manifest.settings:
            raise TstError(f"{folder} holds a part of a model ({manifest.kind}), not a whole one.")
        if manifest.kind not in known_methods():
            raise TstError(
                f"{folder} needs the method {manifest.kind}. Install the package that adds it, "
                "or upgrade tst."
            )
        _check_unedited(folder, manifest)
        self.folder, self.manifest, self.declaration = folder, manifest, find_method(manifest.kind)
        self.method, self.styles = manifest.kind, manifest.styles
        self.settings = self._parse(manifest.settings["transfer"] | changes)
        self.rewriter: Rewriter = resolve_name(self.declaration.load)(folder, self.settings)

    def with_settings(self, changes: dict[str, Any]) -> "Model":
        """Return this model with other transfer settings. It shares the weights where it can."""
        if not changes:
            return self
        other = copy(self)
        other.settings = self._parse(self.settings.model_dump() | changes)
        if isinstance(self.rewriter, Configurable):
            other.rewriter = rewriter = copy(self.rewriter)
            rewriter.configure(other.settings)
        else:
            other.rewriter = resolve_name(self.declaration.load)(self.folder, other.settings)
        return other

    def check_target(self, style: str) -> None:
        """Refuse a style that the model has not learned to write."""
        if style not in self.styles:
            raise TstError(describe_unknown("style", style, self.styles))
        if style not in (targets := self.manifest.targets):
            raise TstError(f"This model was trained only towards {targets[0]}, not {style}.")

    def estimates_quality(self, target: str) -> bool:
        """Tell whether rewrites into this style come with an estimate that they are good."""
        if isinstance(self.rewriter, PieceRewriter):
            return self.rewriter.can_judge(target)
        return self.declaration.word_level

    def transfer(self, texts: Sequence[str], to: str, source: str | None = None) -> list[str]:
        """Return the method's own rewrite of each text, in order."""
        self.check_target(to)
        rewrites = list(self.rewriter.transfer(texts, source, to)) if texts else []
        if len(rewrites) != len(texts) or not all(isinstance(one, str) for one in rewrites):
            raise TstError(f"The method {self.method} did not return one string for each text.")
        return rewrites

    def rewrite(self, texts: Sequence[str], request: Request) -> list[Outcome]:
        """Return `transfer`'s rewrites of a user's texts, each with its status.

        The method sees placeholders for markup. It is not shown a text that has no prose, or that
        is said to have the target style.
        """
        levels = self.declaration.settings_up_to(request.strength)
        model = self.with_settings((levels or [{}])[-1] | request.changes)
        if isinstance(model.rewriter, PieceRewriter):
            return model.rewriter.rewrite(texts, request)
        rewrites = [Rewrite(text, None, "not rewritten") for text in texts]
        masked = [set_aside(text, request.keep) for text in texts]
        places = [i for i, one in enumerate(masked) if PLACEHOLDER.sub("", one.text).strip()]
        if request.source == request.target:
            for place in places:
                rewrites[place] = Rewrite(texts[place], None, "already in that style")
        elif levels:
            shown = [masked[place].text for place in places]
            written = model.transfer(shown, request.target, request.source)
            for place, source, text in zip(places, shown, written, strict=True):
                if text == source or not keeps_markup(source, text):
                    continue
                # A bullet or a fence is markup only while it opens its line.
                if keeps_markup(texts[place], restored := masked[place].restore(text)):
                    rewrite = Rewrite(restored, None, "rewritten")
                    rewrites[place] = rewrite.rated(None, [rewrite])
        return list(map(Outcome, rewrites))

    def _parse(self, chosen: dict[str, Any]) -> Settings:
        return parse(self.declaration.transfer_settings, chosen, "transfer")


def _check_unedited(folder: Path, manifest: Manifest) -> None:
    """The top manifest has no checksum, but that of `trained` has."""
    trained = read_json(folder / TRAINED / MANIFEST)
    stated = manifest.kind, manifest.styles, manifest.details.get("targets")
    known = trained["kind"], trained["styles"], trained["details"].get("targets")
    if stated != known or not isinstance(manifest.settings["transfer"], dict):
        raise TstError(
            f"{folder / MANIFEST} was edited, and no longer fits this {known[0]} model with the "
            f"styles {', '.join(known[1])}."
        )


def package(
    inputs: dict[str, Path],
    settings: Settings,
    out: Path,
    scores: dict[str, float] | None = None,
    details: dict[str, Any] | None = None,
) -> None:
    """Copy `inputs`, which are `trained` and the method's parts, into one self-contained folder."""
    manifest = read_model(inputs[TRAINED])
    whole = replace(
        manifest,
        settings={"train": manifest.settings, "transfer": settings.model_dump()},
        scores=scores or manifest.scores,
        details=manifest.details | (details or {}),
    )
    with write_model(out, whole) as folder:
        for name, part in inputs.items():
            shutil.copytree(part, folder / name, copy_function=shutil.copyfile)
        write_card(folder, whole, settings)


def transfer_test_set(model_folder: Path, test: Path, out: Path) -> None:
    """Write the model's rewrites of the test set into `out`, in one file for each direction."""
    model = Model(model_folder)
    with atomic_folder(out) as folder:
        for direction in read_benchmark(test).directions:
            rewrites = model.transfer(direction.sentences, direction.target, direction.source)
            for number, text in enumerate(rewrites, start=1):
                check_one_line(text, f"line {number} of {direction.name}")
            write_lines(direction.output_file(folder, model.method), rewrites)


def check_one_line(rewrite: str, place: str) -> None:
    """Refuse a rewrite that would shift the lines after it."""
    if "\n" in rewrite or "\r" in rewrite:
        raise TstError(f"The rewrite of {place} has a line break, which only a table can hold.")
