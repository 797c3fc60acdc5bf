"""Rewrites with a student: one quick try, and several candidates where that one fails."""

import math
from collections.abc import Sequence
from pathlib import Path

from tst.methods.interface import TRAINED
from tst.methods.paired.declaration import Choosing
from tst.methods.paired.network import Student
from tst.methods.paired.tasks import judging_prompt, rewriting_prompt
from tst.methods.pieces import Choice, PieceRewriter, PieceSize, Verdict
from tst.storage.files import read_json
from tst.storage.model_folder import read_model
from tst.text.faults import find_fault, kept_share
from tst.text.lexicon import Lexicon
from tst.text.prose import capitalize, is_shouted, with_spellings_of

_LEAST_PROBABILITY = 1e-9


class StudentRewriter(PieceRewriter):
    """Chooses by plain arithmetic on what the student writes and judges."""

    def __init__(self, folder: Path, settings: Choosing) -> None:
        manifest = read_model(folder / TRAINED)
        self._styles, self._settings = manifest.styles, settings
        self.piece_size = PieceSize(*manifest.details["piece_size"])
        self._student = Student.load(folder / TRAINED, len(self._styles) + 1)
        self.lexicon = lexicon = Lexicon.load(folder / "lexicon")
        changed = read_json(folder / TRAINED / "changed-words.json")
        self._common_words = lexicon.strong_words.union(changed)

    def configure(self, settings: Choosing) -> None:
        self._settings = settings

    def judge(self, pieces: Sequence[str], target: str) -> list[Verdict]:
        verdicts = self._student.judge([judging_prompt(piece) for piece in pieces])
        return [Verdict(chances[self._styles.index(target)]) for chances in verdicts]

    def choose(self, pieces: Sequence[str], target: str, keeps_names: bool) -> list[Choice]:
        choices = self._best(pieces, target, keeps_names, beams=1)
        failed = [
            i for i, one in enumerate(choices) if (one.probability or 0) < self._settings.sure
        ]
        if self._settings.beams > 1:
            retried = self._best(
                [pieces[i] for i in failed], target, keeps_names, self._settings.beams
            )
            for place, choice in zip(failed, retried, strict=True):
                choices[place] = choices[place] if choice.probability is None else choice
        return choices

    def _best(
        self, pieces: Sequence[str], target: str, keeps_names: bool, beams: int
    ) -> list[Choice]:
        # Few pairs are shouted, so the student could not read it.
        shown = [capitalize(piece.lower()) if is_shouted(piece) else piece for piece in pieces]
        written = self._student.write([rewriting_prompt(text, target) for text in shown], beams)
        candidates = []
        for place, (piece, found) in enumerate(zip(pieces, written, strict=True)):
            for text, likelihood in found:
                cased = text.upper() if is_shouted(piece) else with_spellings_of(piece, text)
                if not find_fault(piece, cased, self._common_words if keeps_names else None):
                    candidates.append((place, cased, likelihood))
        verdicts = self.judge([text for _, text, _ in candidates], target)
        choices, best = [Choice(piece, None) for piece in pieces], [-math.inf] * len(pieces)
        for (place, text, likelihood), verdict in zip(candidates, verdicts, strict=True):
            probability = verdict.probability or 0.0
            style = self._settings.style_weight * math.log(max(probability, _LEAST_PROBABILITY))
            faithfulness = self._settings.faithfulness_weight * kept_share(pieces[place], text)
            if (score := likelihood + style + faithfulness) > best[place]:
                choices[place], best[place] = Choice(text, probability), score
        return choices
