"""Finds what is not prose: Markdown, HTML, code, paths, addresses and templates' fields.

Markdown parsers give no positions within a line, and know no templates, so this goes by patterns.
Each fails within a short stretch or uses up what it has read, which keeps the time linear.
"""

from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

import regex


class Kind(StrEnum):
    """A kind of markup. Its value is the one character that stands for it in a hidden text."""

    # Ends a sentence, as a list's bullet, a table's bar or <p> does.
    LAYOUT = "\n"
    # Stands beside words or around them, as emoji, <b> and ** do.
    MARK = "\ue000"
    # These two take a word's place, so their characters are letters: rare ones, for clicks.
    WORD = "\u01c2"
    ADDRESS = "\u01c1"


class Span(NamedTuple):
    start: int
    end: int
    kind: Kind


_BLOCK_TAGS = (
    "article|aside|blockquote|body|br|button|caption|dd|div|dl|dt|figcaption|figure|footer|form|"
    "h[1-6]|head|header|hr|html|label|li|main|nav|ol|option|p|section|table|tbody|td|th|thead|"
    "title|tr|ul"
)
_ATTRIBUTES = r"""(?:\s(?:"[^"<]*"|'[^'<]*'|[^<>])*+)?/?>"""
_TARGET = r"\]\((?:[^()\n]|\([^()\n]*\))*+\)"
# After a full stop with no space, these begin a sentence and end no domain.
_OPENERS = "the|and|but|they|you|this|that|he|she|we|very|not|then|there"
_PATTERN = rf"""
  (?P<LAYOUT>
      ^[ \t]*+ (?: (?: > | (?:[-*+•]|\d{{1,3}}[.)]|\#{{1,6}}|\[[ xX]\])(?=[ \t]) ) [ \t]*+ )++
    | ^[ ]{{0,3}} \[[^\[\]\n]+\]:[ \t]*+ \S+ (?:[ \t]+["'(].*)? \r?$   # a link's definition
    | \|
    | <!-- (?s:.*?) (?:-->|\Z) | <[!?][^<>]*+>
    | (?i: <(?P<raw>script|style|pre|textarea)\b (?s:.*?) (?:</(?P=raw)>|\Z) )
    | (?i: </?(?:{_BLOCK_TAGS}){_ATTRIBUTES} )
    | <[a-zA-Z][\w-]*+ [ ] [^<>\n=]*+ = [^<>]*+ \Z                     # a tag that goes on below
  )
| (?P<ADDRESS>
      (?i: \b[a-z]{{2,10}}:// | \bmailto: | \bwww\.(?=\w) )
      (?:[^\s<>"()|]|\([^\s()]*\))+ (?<![.,;:!?'’”\]*_~])              # less the sentence's marks
    | \b\w[\w.+-]{{0,63}}@[\w-]+(?:\.[\w-]+)+
  )
| (?P<WORD>
      (?<![\w`]) (?P<ticks>`++)(?!(?<=``)\s) [^\n]{{1,1000}}? (?<!`)(?P=ticks)(?!`)
    | (?i: <(?P<code>code|kbd|samp|tt|var)\b[^<>]*+> (?s:.{{0,1000}}?) </(?P=code)> )
    | !\[[^\[\]\n]*+{_TARGET}                                          # an image
    | \[\[[^\[\]\n]*+\]\] | \[[^\[\]\n]*+\](?!\(|\[[^\[\]\n]*+\])       # [x]
    | [$%\#]? (?P<braces> \{{ (?:[^{{}}]|\{{(?:[^{{}}]|\{{[^{{}}]*+\}})*+\}})*+ \}} )
    | (?<![\d%]) %(?: \(\w+\)[-+0-9.]*+[a-z] | (?:\d\$)?[-+0-9.]*+[sdif@]\b | [A-Za-z_]\w*+% )
    | <[%=][^<>]*+> | <<[^<>\n]*+>> | &\#?\w{{1,10}}; | \\[!-~]
    | (?<![\w$]) \$[A-Za-z_]\w*+ | (?<![\w@\#]) [@\#]\p{{L}}[\w-]*+       # $NAME, @maria, a hashtag
    | (?<![\w:]) :[a-z_]\w*+: | (?<![\w-]) --[a-z][\w-]*+ (?:=[^\s,]++)? # :smile:, --option
    | _num_ | \bnum_(?:num|extend)\b                                   # the corpora's numbers
    | (?<![\w./\\<-]) (?: (?:~|\.\.?)?/(?=[\w.]) | [A-Za-z]:[\\/] )     # a path from its root
      (?: [\w.~$-]*+[\\/] )* [\w.~$-]* (?<!\.)
    | (?<![\w./\\-]) (?: (?:[\w.-]++[\\/]){{2,}}+ [\w.-]* | [\w.-]++\\[\w.-]* ) (?<!\.)
    | (?<![\w./-]) (?:[\w-]++/)? (?:\w[\w-]++\.)+                      # a domain, or a file
      (?!(?:{_OPENERS})\b) (?:[a-z][a-z0-9]++|[A-Z]{{2,4}}\b) (?:[/:?][^\s<>"|]*[\w/])?
    | (?<![\w-]) [A-Za-z][\w-]*+ = (?:"[^"\n]*+"|'[^'\n]*+'|\w++)       # key=value
    | \b [A-Za-z]\w*+ (?: \(\) | (?:::|->)\w++ ) | \b [^\W_]++ (?:_++[^\W_]++)++
    | (?<![\w'’-]) [\w'’-]{{41,}}+ | [\w\p{{M}}]{{41,}}+                  # longer than any word
    | [{Kind.WORD}]
  )
| (?P<ADDRESS> [{Kind.ADDRESS}] )
| (?P<MARK>
      </?[a-zA-Z][\w:.-]*+{_ATTRIBUTES}
    | \[(?=[^\[\]\n]*+\][(\[]) | {_TARGET} | \]\[[^\[\]\n]*+\]           # a link, around its text
    | (?: \p{{Regional_Indicator}} | [\#*0-9]\ufe0f?\u20e3 | (?=\p{{Extended_Pictographic}})\X )++
    | [\p{{Cs}}\ufffd-\uffff\x00-\x08\x1b{Kind.MARK}]++                   # broken characters
    | (?P<run>[^\w\s])(?P=run){{8,}}+
  )
| (?P<emphasis> \*++ | (?<![^\W_])_++ | _++(?![^\W_]) | ~~ )
"""
_FENCE = regex.compile(r"[ \t>]*+(?:(`{3,}+)[^`]*$|(~{3,}+)[ \t]*+[\w-]*+\s*$)")
_RAW_HTML = regex.compile(r"(?i)\s*+<(?:(script|style|pre|textarea)\b|!--)")
_FRONT_MATTER = regex.compile(r"[\w-]+:|[ \t]|- ")
_INDENTED_CODE = regex.compile(r"(?: {4}|\t)(?![ \t]*+(?:[-*+<]|\d+\. ))(?!.*[.!?]\W?\s*$)")


class CodeLines:
    """Tells, a line at a time, which lines of a document lie in a block of code."""

    def __init__(self) -> None:
        self._closing: regex.Pattern | None = None
        self._is_first, self._is_front_matter, self._may_indent = True, False, False

    def is_code(self, line: str) -> bool:
        """Take the document's next line."""
        is_first, self._is_first = self._is_first, False
        may_indent, self._may_indent = self._may_indent, not line.strip()
        if self._closing:
            self._closing = None if self._closing.search(line) else self._closing
            return True
        if self._is_front_matter and _FRONT_MATTER.match(line):
            return True
        self._is_front_matter = is_first and line.rstrip() == "---"
        if fence := _FENCE.match(line):
            marks = fence[1] or fence[2]
            self._closing = regex.compile(rf"^[ \t>]*+{marks[0]}{{{len(marks[:99])},}}+\s*$")
        elif raw := _RAW_HTML.match(line):
            closing = regex.compile(rf"(?i)</{raw[1]}>" if raw[1] else "-->")
            self._closing = None if closing.search(line) else closing
        elif may_indent and _INDENTED_CODE.match(line):
            self._may_indent = True
            return True
        return self._closing is not None


def find_markup(text: str, keep: tuple[str, ...] = ()) -> list[Span]:
    """Return the spans of `text` that are not prose, in order. The terms in `keep` are such too."""
    spans, lines, start, end = [], CodeLines(), 0, 0
    for line in text.split("\n"):
        if lines.is_code(line) and line:
            spans += [*_in_prose(text, start, end, keep), Span(end, end + len(line), Kind.LAYOUT)]
            start = end + len(line)
        end += len(line) + 1
    return spans + _in_prose(text, start, len(text), keep)


def _in_prose(text: str, start: int, end: int, keep: tuple[str, ...]) -> list[Span]:
    spans, stars = [], []
    for found in _pattern(keep).finditer(text, start, end):
        if found["emphasis"]:
            stars.append(Span(found.start(), found.end(), Kind.MARK))
        else:
            spans.append(
                Span(found.start(), found.end(), next(kind for kind in Kind if found[kind.name]))
            )
    return sorted([*spans, *_emphases(text, stars)])


def _emphases(text: str, stars: list[Span]) -> Iterator[Span]:
    """Only stars that open and close are markup. Those in `f***` and `2 * 3` are prose."""
    opened: dict[str, list[Span]] = {}
    for span in stars:
        before, after = text[span.start - 1 : span.start], text[span.end : span.end + 1]
        waiting = opened.setdefault(text[span.start], [])
        if waiting and before.strip() and not after.isalnum():
            yield from (waiting.pop(), span)
        elif after.strip() and not before.isalnum():
            waiting.append(span)


@lru_cache(maxsize=8)
def _pattern(keep: tuple[str, ...]) -> regex.Pattern:
    """The terms come last, so that one does not break up an address that begins with it."""
    terms = [
        r"\s+".join(regex.sub("['’]", "['’]", regex.escape(word)) for word in term.split())
        for term in sorted(keep, key=len, reverse=True)
    ]
    kept = rf"| (?P<WORD> (?<![^\W_]) (?fi:{'|'.join(terms)}) (?![^\W_]) )" if keep else ""
    return regex.compile(_PATTERN + kept, regex.VERBOSE | regex.MULTILINE)
