"""Puts a model's edits back into the string that was typed, matching its case and spacing."""

from dataclasses import dataclass
from itertools import pairwise

from tst.text.edits import Edit
from tst.text.protection import Sentence
from tst.text.sentences import is_word

_CLITICS = frozenset(["n't", "'t", "'s", "'m", "'d", "'re", "'ve", "'ll"])
_CLOSERS = frozenset([*".,!?;:)]%", "...", "''"])
_OPENERS = frozenset([*"([$#", "``"])
# What is left of a verb before n't.
_STEMS = {"can": "ca", "will": "wo", "shall": "sha", "is": "ai"}
_VERBS = {stem: verb for verb, stem in _STEMS.items()}
_NEGATABLE = "do does did is are was were has have had could would should must need ca wo sha ai"


@dataclass
class _Piece:
    word: str
    text: str
    # The source token that this is, or else the one whose place it takes.
    place: int
    is_kept: bool


def apply_edits(sentence: Sentence, edits: list[Edit]) -> str:
    """Return the text from the sentence's first token to its last, with `edits` made.

    Untouched tokens stay as typed.
    """
    pieces = _lay_out(sentence, edits)
    _mend_contractions(sentence, pieces)
    _move_the_capital(sentence, pieces)
    text = pieces[0].text if pieces else ""
    for before, after in pairwise(pieces):
        text += _gap(sentence, before, after, is_in_quotes=text.count('"') % 2 == 1) + after.text
    return text


def _lay_out(sentence: Sentence, edits: list[Edit]) -> list[_Piece]:
    removed = {i for edit in edits for i in edit.removed}
    pieces = []
    for place in range(len(sentence.tokens) + 1):
        for edit in edits:
            if edit.place == place:
                models = [sentence.typed(i) for i in edit.removed]
                pieces += [_Piece(w, _spell(w, models, sentence), place, False) for w in edit.words]
        if place < len(sentence.tokens) and place not in removed:
            pieces.append(_Piece(sentence.tokens[place].word, sentence.typed(place), place, True))
    return pieces


def _spell(word: str, replaced: list[str], sentence: Sentence) -> str:
    """Write `word` in the case of the words that it replaces, or else of the whole sentence."""
    typed = [sentence.typed(i) for i in range(len(sentence.tokens))]
    words = [one for one in typed if one[0].isalpha() and len(one) > 1]
    word = {"``": '"', "''": '"'}.get(word, word)
    word = word.replace("'", "’") if "’" in "".join(typed) else word
    if "".join([one for one in replaced if one[0].isalpha() and len(one) > 1] or words).isupper():
        return word.upper()
    is_title = len(words) > 1 and all(one[0].isupper() for one in words)
    if (is_title and word.replace("’", "'") not in _CLITICS) or (
        word == "i" and not "".join(typed).islower()
    ):
        return word.capitalize()
    return word


def _mend_contractions(sentence: Sentence, pieces: list[_Piece]) -> None:
    """Respell where an edit has parted `ca` from `n't`, or put `n't` after another word."""

    def respell(piece: _Piece, word: str) -> None:
        text = word.upper() if piece.text.isupper() else word
        piece.text = text[0].upper() + text[1:] if piece.text[0].isupper() else text
        piece.word, piece.is_kept = word, False

    for before, after in zip(pieces, [*pieces[1:], None], strict=False):
        if after and _are_untouched(before, after):
            continue
        following = [token.word for token in sentence.tokens[before.place + 1 : before.place + 2]]
        if after and after.word == "n't":
            if before.word in ("can", "will", "shall"):
                respell(before, _STEMS[before.word])
            elif before.word not in _NEGATABLE.split():
                respell(after, "not")
        elif before.word in _VERBS and (not before.is_kept or following == ["n't"]):
            respell(before, _VERBS[before.word])


def _move_the_capital(sentence: Sentence, pieces: list[_Piece]) -> None:
    """A sentence's first capital belongs to its place, not to its word."""
    old = next((i for i, token in enumerate(sentence.tokens) if is_word(token.word)), None)
    new = next((piece for piece in pieces if is_word(piece.word)), None)
    if old is None or new is None or not sentence.typed(old)[0].isupper():
        return
    if not (new.is_kept and (new.place in sentence.protected or new.place == old)):
        new.text = new.text[0].upper() + new.text[1:]
    typed = [piece.text for piece in pieces if piece.text[0].isalpha()]
    for piece in pieces:
        is_displaced = piece is not new and piece.is_kept and piece.place == old
        is_plain = piece.text.istitle() and piece.word != "i" and old not in sentence.protected
        if is_displaced and is_plain and not (len(typed) > 2 and all(map(str.istitle, typed))):
            piece.text = piece.text.lower()


def _gap(sentence: Sentence, before: _Piece, after: _Piece, is_in_quotes: bool) -> str:
    tokens = sentence.tokens

    def gap_before(place: int) -> str:
        if not 0 < place < len(tokens):
            return ""
        return sentence.text[tokens[place - 1].end : tokens[place].start]

    def is_mark(place: int) -> bool:
        return place < len(tokens) and not is_word(tokens[place].word)

    if _are_untouched(before, after):
        return gap_before(after.place)
    if after.word in _CLITICS:
        return ""
    if after.word in _CLOSERS or (after.word == '"' and is_in_quotes):
        # A new mark is spaced like the sentence's last one.
        marks = [i for i, token in enumerate(tokens) if token.word in _CLOSERS]
        return gap_before(after.place if after.is_kept else max(marks, default=0))
    if before.is_kept and is_mark(before.place) and before.word not in _CLOSERS:
        if before.place + 1 < len(tokens) and not is_mark(before.place + 1):
            return gap_before(before.place + 1)
    elif not before.is_kept and (before.word in _OPENERS or (before.word == '"' and is_in_quotes)):
        return ""
    if after.is_kept and is_mark(after.place) and after.place and not is_mark(after.place - 1):
        return gap_before(after.place)
    is_at_its_place = after.is_kept or before.place != after.place
    return (gap_before(after.place) if is_at_its_place else "") or " "


def _are_untouched(before: _Piece, after: _Piece) -> bool:
    return before.is_kept and after.is_kept and before.place + 1 == after.place
