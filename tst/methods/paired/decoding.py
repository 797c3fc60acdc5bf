"""Rewrites with a student: one quick try, and several candidates where that one fails."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from tst.methods.interface import TRAINED
from tst.methods.paired.declaration import Choosing
from tst.methods.paired.tasks import judging_prompt, rewriting_prompt
from tst.methods.pieces import Choice, PieceRewriter, PieceSize, Verdict
from tst.storage.files import read_json
from tst.storage.model_folder import MANIFEST, check_spare_files
from tst.text.faults import find_fault, kept_share
from tst.text.lexicon import Lexicon
from tst.text.prose import WORD, capitalize, is_shouted, with_spellings_of
from tst.training.hardware import wanted_hardware

_LEAST_PROBABILITY = 1e-9
# A rewrite that keeps a smaller share of its source's words has often lost a part of the meaning.
_CLOSE = 0.8
# Each call of the judge has a fixed cost, so a few pieces offer several candidates each.
_FULL_TURN = 12
# The odds of a good rewrite, by `signals`. `python -m benchmarks.quality` fits them.
QUALITY_WEIGHTS = {
    "constant": 2.41,
    "style": 0.03,
    "likelihood": 0.31,
    "kept": -0.77,
    "stock": -0.95,
}


class Runner(Protocol):
    """A student's network, on torch or on CTranslate2."""

    def judge(self, prompts: Sequence[str]) -> list[list[float]]: ...

    def write(self, prompts: Sequence[str], beams: int) -> list[list[tuple[str, float]]]: ...


class Candidate(NamedTuple):
    """A rewrite that has no fault."""

    text: str
    likelihood: float  # its logarithm
    kept: float  # the share of the source's words
    is_stock: bool
    repeats: int


class StudentRewriter(PieceRewriter):
    """Chooses by plain arithmetic on what the student writes and judges."""

    def __init__(self, folder: Path, settings: Choosing) -> None:
        self._trained, self._settings = folder / TRAINED, settings
        manifest = read_json(self._trained / MANIFEST)
        self._styles = manifest["styles"]
        self.piece_size = PieceSize(*manifest["details"]["piece_size"])
        self.stock_openings = manifest["details"].get("stock_openings", [])
        self.runner = self._open()
        self.lexicon = lexicon = Lexicon.load(folder / "lexicon")
        changed = read_json(self._trained / "changed-words.json")
        self._common_words = lexicon.strong_words.union(changed)

    def configure(self, settings: Choosing) -> None:
        self._settings, earlier = settings, self._settings
        if settings.precision != earlier.precision:
            self.runner = self._open()

    def judge(self, pieces: Sequence[str], target: str) -> list[Verdict]:
        verdicts = self.runner.judge([judging_prompt(piece) for piece in pieces])
        return [Verdict(chances[self._styles.index(target)]) for chances in verdicts]

    def choose(self, pieces: Sequence[str], target: str, keeps_names: bool) -> list[Choice]:
        firsts = self._ranked(pieces, target, keeps_names, beams=1)
        choices = [[*x, Choice(piece, None)][0] for piece, x in zip(pieces, firsts, strict=True)]
        beams = self._settings.beams
        failed = [i for i, one in enumerate(choices) if not self._stands(pieces[i], one)]
        if not failed or beams == 1:
            return choices
        retried = self._ranked([pieces[i] for i in failed], target, keeps_names, beams)
        for place, found in zip(failed, retried, strict=True):
            choices[place] = found[0] if found else choices[place]
        return choices

    def offer(
        self, pieces: Sequence[str], target: str, keeps_names: bool, count: int
    ) -> list[list[Choice]]:
        beams = max(self._settings.beams, 2 * count)
        return self._ranked(pieces, target, keeps_names, beams, judges_all=True)

    def candidates(
        self, pieces: Sequence[str], target: str, keeps_names: bool, beams: int
    ) -> list[list[Candidate]]:
        """Return each piece's different sound rewrites, from a search with so many beams."""
        # Few pairs are shouted, so the student could not read it.
        shown = [capitalize(piece.lower()) if is_shouted(piece) else piece for piece in pieces]
        written = self.runner.write([rewriting_prompt(text, target) for text in shown], beams)
        found = []
        for piece, own in zip(pieces, written, strict=True):
            sound: dict[str, Candidate] = {}
            for text, likelihood in own:
                cased = text.upper() if is_shouted(piece) else with_spellings_of(piece, text)
                if not find_fault(piece, cased, self._common_words if keeps_names else None):
                    kept, is_stock = kept_share(piece, cased), self._is_stock(piece, cased)
                    repeats = _added_repeats(piece, cased)
                    sound.setdefault(cased, Candidate(cased, likelihood, kept, is_stock, repeats))
            found.append(list(sound.values()))
        return found

    def _ranked(
        self,
        pieces: Sequence[str],
        target: str,
        keeps_names: bool,
        beams: int,
        judges_all: bool = False,
    ) -> list[list[Choice]]:
        """Best first. The style can only lower a score, so judging stops when none can win."""
        settings = self._settings
        faithfulness_weight = settings.faithfulness_weight + self._meaning_weight

        def promise(one: Candidate) -> float:
            cost = settings.stock_cost * one.is_stock + settings.repeat_cost * one.repeats
            return one.likelihood + faithfulness_weight * one.kept - cost

        found = self.candidates(pieces, target, keeps_names, beams)
        waiting = [sorted(own, key=promise) for own in found]
        scored: list[list[tuple[float, Choice]]] = [[] for _ in pieces]
        while undecided := [
            place
            for place, own in enumerate(waiting)
            if own and (judges_all or all(promise(own[-1]) > x for x, _ in scored[place]))
        ]:
            depth = beams if judges_all else max(1, _FULL_TURN // len(undecided))
            turn = [(i, waiting[i].pop()) for i in undecided for _ in waiting[i][:depth]]
            verdicts = self.judge([one.text for _, one in turn], target)
            for (place, one), verdict in zip(turn, verdicts, strict=True):
                probability = max(verdict.probability or 0, _LEAST_PROBABILITY)
                score = promise(one) + settings.style_weight * math.log(probability)
                choice = Choice(one.text, probability, estimate_quality(one, probability))
                scored[place].append((score, choice))
        return [[one for _, one in sorted(own, key=lambda x: -x[0])] for own in scored]

    @property
    def _meaning_weight(self) -> float:
        """Only a teacher of sentiment has stock openings."""
        return 0 if self.stock_openings else self._settings.meaning_weight

    def _stands(self, piece: str, first: Choice) -> bool:
        settings = self._settings
        return (
            (first.probability or 0) >= settings.sure
            and not (self._meaning_weight and kept_share(piece, first.text) < _CLOSE)
            and not self._is_stock(piece, first.text)
            and not (settings.repeat_cost and _added_repeats(piece, first.text))
        )

    def _is_stock(self, piece: str, rewrite: str) -> bool:
        """The teacher's last resort is a set opening, which its student then uses too readily."""
        openings = tuple(f"{opening.lower()} " for opening in self.stock_openings)
        return rewrite.lower().startswith(openings) and not piece.lower().startswith(openings)

    def _open(self) -> Runner:
        """Each is imported only if it is used, since torch takes seconds."""
        converted = self._trained / "converted"
        if converted.exists() and _runs_on_cpu():
            from tst.methods.paired.converted import ConvertedStudent

            return ConvertedStudent(converted, self._settings.precision)
        from tst.methods.paired.network import Student

        check_spare_files(self._trained)
        return Student.load(self._trained, len(self._styles) + 1)


def signals(candidate: Candidate, probability: float) -> dict[str, float]:
    """Return what the student knows of a rewrite that has the style with this `probability`."""
    odds = max(probability, _LEAST_PROBABILITY) / max(1 - probability, 1e-4)
    return {
        "constant": 1.0,
        "style": math.log(odds),
        "likelihood": candidate.likelihood,
        "kept": candidate.kept,
        "stock": float(candidate.is_stock),
    }


def estimate_quality(candidate: Candidate, probability: float) -> float:
    """Return the chance that a reader would call the rewrite good."""
    total = sum(QUALITY_WEIGHTS[name] * x for name, x in signals(candidate, probability).items())
    # The weights were fitted on chosen rewrites, of which few lack the style.
    return min(probability, (1 + math.tanh(total / 2)) / 2)


def _added_repeats(piece: str, rewrite: str) -> int:
    """A student often turns two words of praise into the same complaint: `rude and very rude`."""
    before, after = ([x for x in WORD.findall(text.lower()) if x[3:]] for text in (piece, rewrite))
    return max(0, len(after) - len(set(after)) - len(before) + len(set(before)))


def _runs_on_cpu() -> bool:
    """torch is asked only if there is a GPU, which it may still be unable to run."""
    if (device := wanted_hardware.get().device) != "auto":
        return device == "cpu"
    from ctranslate2 import get_cuda_device_count

    if not get_cuda_device_count():
        return True
    from tst.training.devices import choose_device

    return choose_device().type == "cpu"
