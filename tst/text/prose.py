"""Turns the corpora's tokenised, lower-cased lines into prose, and gives a rewrite its case."""

import regex

WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_OTHER_SCRIPT = regex.compile(r"[^\P{L}\p{Latin}]+")
_ENDING = r"(n['’]t|['’](?:t|s|m|d|re|ve|ll))"
# Applied in order. None of them matches prose that was typed in the usual way.
_JOINS = [
    (regex.compile(pattern, regex.IGNORECASE), replacement)
    for pattern, replacement in [
        (r"(?<!\S)``(?: |$)", '"'),
        (r" ''(?!\S)", '"'),
        (r'(?<!\S)" ([^"]+) "(?!\S)', r'"\1"'),
        # Not the start of a quotation, such as 'D-Day', 'S Club' or 're: your order'.
        (r"(?<=\w) (?!(?-i:(?<=\p{Ll} ).\p{Lu}))" + _ENDING + r"(?![\w'’&:-])", r"\1"),
        (r"(?<=\w) (['’]) (t|s|m|d|re|ve|ll)\b", r"\1\2"),
        (r"\b(gon|wan) na\b", r"\1na"),
        (r"\bgot ta\b", "gotta"),
        (r"\( ([^()]+) \)", r"(\1)"),
        (r"(?<!\S)([$#]) (?=\d|\{\d|_num_)", r"\1"),
        (r'(?<=\S) ([.,!?;:%]+)(?="?(?!\S))', r"\1"),
    ]
]
_FIRST_LETTER = regex.compile(r"(?<=^[\"'“‘(]?|(?<!\.)[.!?] )\p{Ll}")
# A placeholder may be an emoji, which often stands for a full stop.
_MAY_END_SENTENCE = regex.compile(r'[.!?:"“…(}\u2013\u2014]| --? | [\'‘]$')


def detokenize(text: str) -> str:
    """Return `text` on one line and spaced as people type: `it ca n't .` gives `it can't.`"""
    text = " ".join(text.split())
    for pattern, replacement in _JOINS:
        text = pattern.sub(replacement, text)
    return text


def capitalize(text: str) -> str:
    """Return `text` with a capital for `I`, and at the start of each sentence."""
    text = regex.sub(r"\bi\b(?!\.\w)", "I", text)
    return str(_FIRST_LETTER.sub(lambda letter: letter[0].upper(), text))


def is_shouted(text: str) -> bool:
    """Tell whether `text` is all in capitals, and long enough for that to be no abbreviation."""
    return text.isupper() and len(WORD.findall(text)) > 1


def with_spellings_of(source: str, rewrite: str) -> str:
    """Return `rewrite` with the capitals that `source` has in names such as `Bob` and `iPhone`."""
    words = set(WORD.findall(source))
    spellings = {word.lower(): word for word in inner_words(source) if word not in ("I", "A")}
    spellings = {lower: word for lower, word in spellings.items() if lower not in words}
    return str(WORD.sub(lambda word: spellings.get(word[0], word[0]), rewrite))


def inner_words(text: str) -> list[str]:
    """Return the words whose capital, if they have one, their place does not explain."""
    inner, end = [], 0
    for word in WORD.finditer(text):
        gap = text[end : word.start()]
        is_first = not end or (_MAY_END_SENTENCE.search(gap) and not _follows_title(text, end))
        if not is_first or not word[0].istitle():
            inner.append(word[0])
        end = word.end()
    return inner


def _follows_title(text: str, end: int) -> bool:
    return text.endswith(("Mr", "Mrs", "Ms", "Dr", "Prof"), 0, end)


def in_other_script(text: str) -> list[str]:
    """Return the runs of other letters in a text that is mostly Latin. They count as names."""
    others = _OTHER_SCRIPT.findall(text)
    return others if 2 * len("".join(others)) < len("".join(WORD.findall(text))) else []
