"""Runs a student on CTranslate2, without torch."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import Translator
from tokenizers import Tokenizer

from tst.methods.paired.tasks import longest_rewrite
from tst.storage.files import read_json, read_text

_ROWS_PER_BATCH, _LEAST_WIDTH = 128, 32
Tokens = list[str]


class ConvertedStudent:
    """Writes and judges as `Student` does."""

    def __init__(self, folder: Path, precision: str) -> None:
        facts = read_json(folder / "student.json")
        self._opening, self._end = facts["opening"], facts["end"]
        self._answers, self._room = facts["answers"], facts["room"]
        self._usual = frozenset(read_text(folder / "vmap.txt").split())
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        # A `</s>` in a user's text stays text.
        self._tokenizer.encode_special_tokens = True
        self._translator = Translator(str(folder), compute_type=precision)

    def judge(self, prompts: Sequence[str]) -> list[list[float]]:
        """Return each class's probability for each prompt."""
        rows = [self._encode(prompt)[: self._room] for prompt in prompts]
        options = {"max_decoding_length": len(self._opening) + 1, "return_logits_vocab": True}
        found: list[list[float]] = [[] for _ in rows]
        for batch, width, _ in self._batches(rows, _ROWS_PER_BATCH // 2, [False] * len(rows)):
            results = self._run([rows[i] for i in batch], width, beam_size=1, **options)
            for place, result in zip(batch, results, strict=True):
                logits = np.asarray(result.logits[0][-1])[self._answers].astype(float)
                odds = np.exp(logits - logits.max())
                found[place] = (odds / odds.sum()).tolist()
        return found

    def write(self, prompts: Sequence[str], beams: int) -> list[list[tuple[str, float]]]:
        """Return up to `beams` finished rewrites for each prompt, with their log-likelihoods.

        A prompt that the network has no room for gets none.
        """
        rows, skipped = [self._encode(prompt) for prompt in prompts], len(self._opening)
        options = {"beam_size": beams, "num_hypotheses": beams, "length_penalty": 0}
        options |= {"return_scores": True, "return_end_token": True}
        found: list[list[tuple[str, float]]] = [[] for _ in rows]
        size = max(1, _ROWS_PER_BATCH // beams)
        # The style's name is never written, so it need not be usual.
        are_usual = [self._usual.issuperset(self._encode(one.partition(":")[2])) for one in prompts]
        for batch, width, is_usual in self._batches(rows, size, are_usual):
            most = min(self._room - 1, skipped + longest_rewrite(width))
            given = [rows[i] for i in batch]
            results = self._run(
                given, width, max_decoding_length=most, use_vmap=is_usual, **options
            )
            for place, result in zip(batch, results, strict=True):
                limit = skipped + longest_rewrite(len(rows[place]))
                found[place] = [
                    (self._decode(tokens[skipped:]), score)
                    for tokens, score in zip(result.hypotheses, result.scores, strict=True)
                    if self._end in tokens[:limit]
                ]
        return found

    def _batches(
        self, rows: Sequence[Tokens], size: int, are_usual: Sequence[bool]
    ) -> Iterator[tuple[list[int], int, bool]]:
        """Yield places, the width to pad them to, and whether all their tokens are usual ones.

        The output layer is a third of the work, so it is cut to the usual tokens where it can be.
        """
        groups = defaultdict(list)
        for place in sorted(range(len(rows)), key=lambda place: len(rows[place])):
            if len(row := rows[place]) <= self._room:
                width = min(self._room, max(_LEAST_WIDTH, 2 ** (len(row) - 1).bit_length()))
                groups[width, are_usual[place]].append(place)
        for (width, is_usual), places in groups.items():
            step = max(1, size * _LEAST_WIDTH // width)
            for start in range(0, len(places), step):
                yield places[start : start + step], width, is_usual

    def _run(self, rows: list[Tokens], width: int, **options: Any) -> list[Any]:
        """Padding moves the sums' last bits, and eight bits magnify that. So an extra row, which
        ends at once, pads each text to a width that depends on that text alone."""
        openings = [*[self._opening] * len(rows), [*self._opening, self._end]]
        results = self._translator.translate_batch(
            [*rows, [self._end] * width],
            openings,
            max_input_length=0,
            min_decoding_length=0,
            **options,
        )
        return list(results[:-1])

    def _encode(self, prompt: str) -> Tokens:
        return [str(self._tokenizer.id_to_token(i)) for i in self._tokenizer.encode(prompt).ids]

    def _decode(self, tokens: Tokens) -> str:
        ids = list(map(self._tokenizer.token_to_id, tokens))
        return " ".join(self._tokenizer.decode([i for i in ids if i is not None]).split())
