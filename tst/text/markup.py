"""Finds what is not prose: Markdown, HTML, code, paths, addresses and templates' fields.

Markdown parsers give no positions within a line, and know no templates, so this goes by patterns.
Each fails within a short stretch or uses up what it has read, which keeps the time linear.
"""

from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache
from math import inf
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
_BULLET = r"(?:[-*+•]|\d{1,3}[.)])"
# HTML that holds no prose. It may be left open at the text's end.
_RAW = r"""
    (?s: <!-- .*? (?:-->|(?P<open>\Z))
    | (?i: <(?P<raw>script|style|pre|textarea)(?![\w-]) .*? (?:</(?P=raw)>|(?P<open>\Z)) ) )
"""
# After a full stop with no space, these begin a sentence and end no domain.
_OPENERS = "the|and|but|they|you|this|that|he|she|we|very|not|then|there"
# A backslash that begins no escape such as \" or \n.
_BACKSLASH = r"\\(?=\w)(?![nrt](?![a-z]))"
# What goes on from a name in code: members, folders, a query, arguments.
_TAIL = rf"(?: (?:[./?&=\#:@]|::|->|{_BACKSLASH})[\w~%-]++ | \([^()\s]*+\) | / )*+"
# The letters of scripts that put no spaces between words.
_UNSPACED = r"\p{Line_Break=ID}\p{Line_Break=CJ}\p{Line_Break=SA}"
_PATTERN = rf"""
  (?P<LAYOUT>
      ^[ \t]*+ (?: (?: > | (?:{_BULLET}|\#{{1,6}}|\[[ xX]\])(?=[ \t]) ) [ \t]*+ )++
    | ^[ ]{{0,3}} \[[^\[\]\n]+\]:[ \t]*+ (?=\S*?[./\#]\w) \S++          # a link's definition
      (?:[ \t]++["'(].*)? \r?$
    | \| | \t++ | \r(?!\n) | [\v\f\x85\u2028\u2029] | \\[nrt](?![a-z]*+\{{)
    | {_RAW} | <[!?][^<>]*+>
    | (?i: </?(?:{_BLOCK_TAGS}){_ATTRIBUTES} )
    | <[a-zA-Z][\w-]*+ (?:[ ]++[\w:-]++)++ = [^<>]*+ \Z                # a tag that goes on below
  )
| (?P<ADDRESS>
      (?i: \b[a-z][a-z0-9+]{{1,14}}:// | \bmailto: | \bdata:(?=\w++/\w++;) | \bwww\.(?=\w) )
      (?:[^\s<>"()|`]|\([^\s()]*\))+ (?<![.,;:!?'’”\]*_~])             # less the sentence's marks
    | \b\w[\w.+-]{{0,63}}@[\w-]+(?:\.[\w-]+)+ {_TAIL}
    | [{Kind.ADDRESS}]
  )
| (?P<WORD> (?i: <(?P<code>code|kbd|samp|tt|var)\b[^<>]*+> (?s:.{{0,1000}}?) </(?P=code)> ) )
| (?P<MARK>
      </?[a-zA-Z][\w:.-]*+{_ATTRIBUTES} | </?\d++/?> | \[(?:/\w++|[biu])\](?![(\[])
    | \{{%[^{{}}]*+\}} | \{{\{{(?:[\#/^]|else\b)[^{{}}]*+\}}\}}            # a template's logic
    | (?<=[\w.,!?]) \[(?:\^[\w-]++|\d++)\](?![(\[])                    # a footnote
    | \[(?=[^\[\]\n]*+\][(\[]) | {_TARGET} | \]\[[^\[\]\n]*+\]           # a link, around its text
    | &(?:nbsp|quot|[lr]dquo|[mn]dash|hellip|\#160|\#34); | \\(?!\\\w)[[:punct:]] | \x1b\[[\d;]*+m
    | (?: \p{{Regional_Indicator}} | [\#*0-9]\ufe0f?\u20e3 | (?=\p{{Extended_Pictographic}})\X )++
    | [\p{{Cs}}\ufffd-\uffff\x00-\x08\x1b{Kind.MARK}]++                   # broken characters
  )
| (?P<WORD>
      (?<![\w`]) (?P<ticks>`++)(?!(?<=``)\s) [^\n]{{1,1000}}? (?<!`)(?P=ticks)(?!`)
    | !\[[^\[\]\n]*+ (?:{_TARGET}|\]\[[^\[\]\n]*+\])                    # an image
    | \[\[[^\[\]\n]*+\]\]
    | \[ (?:[^\[\]\s]*+[ ]?+){{5}} (?<!\w[.!?]) \]                      # [x], but no sentence
    | [$%\#]? \{{ (?:[^{{}}]|\{{(?:[^{{}}]|\{{[^{{}}]*+\}})*+\}})*+ \}}
    | (?<![\d%]) %(?: \(\w+\)[-+0-9.]*+[a-z] | (?:\d\$)?[-+0-9.]*+(?:l?l?[sdifux]\b|@)
                    | \d\b | %?[A-Za-z_]\w*+%%? {_TAIL} )
    | <%(?:[^<%]|%(?!>))*+%> | <<[^<>\n]*+>> | \*\|[^|\n]*+\|\* | &\#?\w{{1,32}}; | \\[a-zA-Z]\w*+
    | (?<![\w$]) \$[A-Za-z_]\w*+ {_TAIL} | (?<![\w@\#]) [@\#]\p{{L}}[\w-]*+
    | (?<![\w:]) :[a-z_]\w*+: | (?<!\S) :[a-z]\w{{2,}}+                 # :smile:, :name
    | (?<![\w-]) --[a-z][\w-]*+ (?:=[^\s,]++)?
    | _num_ | \bnum_(?:num|extend)\b                                   # the corpora's numbers
    | (?: (?<![\w./\\<-]) (?: (?:~|\.\.?)?/(?=[\w.]) | [A-Za-z]:[\\/] | \\\\(?=\w) )
          (?: [\w.~$-]*+[\\/](?!") )* [\w.~$-]* (?<!\.)                # a path from its root
        | (?<![\w./\\-]) (?:[\w.-]++/){{2,}}+ [\w.-]* (?<!\.)
        | (?<![\w./\\-]) (?:[\w-]++|\.\.?) (?={_BACKSLASH})
        | (?<![\w./-]) (?:[\w-]++/)? (?:[\w-]++\.)+                    # a domain, or a file
          (?: (?i:com|org|net|edu|gov|io|co)\b | (?<=[\w-]{{2}}\.) (?!(?:{_OPENERS})\b)
              (?:[a-z][a-z0-9]++|[A-Z]{{2,4}}\b|[ch]\b) )
        | (?<!\S) \*?\.[a-z]{{2,}}+ | \b (?:localhost|\d{{1,3}}(?:\.\d{{1,3}}){{3}}) (?=[:/]\w)
        | \b [A-Za-z]\w*+ (?= \(\) | ::\w | ->\w ) | \b [^\W_]++ (?:_++[^\W_]++)++
      ) {_TAIL}
    | (?<![\w-]) [A-Za-z][\w-]*+ = (?:"[^"\n]*+"|'[^'\n]*+'|\w++)       # key=value
    | (?<![\w'’-]) (?!\w{{0,40}}[{_UNSPACED}]) [\w'’-]{{41,}}+           # longer than any word
    | \w{{200,}}+ | [{Kind.WORD}]
  )
| (?P<MARK> (?P<run>[^\w\s.!?])(?P=run){{8,}}+ | [.!?]{{30,}}+ )
| (?P<emphasis> \*++ | (?<![^\W_])_++ | _++(?![^\W_]) | ~~ )
"""
# A long row of tildes alone is mostly a rule, and would hide all that follows it.
_FENCE = regex.compile(
    rf"[ \t>]*+(?:{_BULLET}[ \t]++)?"
    r"(?:(`{3,}+)[^`]*$|(~{3,4}+)[ \t]*+[\w+#-]*+\s*+(?:$|\{|\w++=))"
)
_RAW_HTML = regex.compile(_RAW, regex.VERBOSE)
_FRONT_MATTER = regex.compile(r"[\w-]++ ?[:=]|[\s#]|- |$")
_ITEM = regex.compile(rf" *+(?:{_BULLET} |!!! |\[\^)")
_INDENTED_PROSE = regex.compile(rf"\s*+(?:{_BULLET} |<|(?!#|//).*+(?<=[.!?]\W?))")


class CodeLines:
    """Tells, a line at a time, which lines of a document lie in a block of code."""

    def __init__(self) -> None:
        self._closing: regex.Pattern | None = None
        self._is_first, self._is_front_matter = True, False
        self._follows_blank = self._is_in_indented_code = False
        self._code_indent = 4.0

    def is_code(self, line: str) -> bool:
        """Take the document's next line."""
        is_first, self._is_first = self._is_first, False
        follows_blank, self._follows_blank = self._follows_blank, not line.strip()
        if self._closing:
            self._closing = None if self._closing.search(line) else self._closing
            return True
        if self._is_front_matter and _FRONT_MATTER.match(line):
            return True
        self._is_front_matter = is_first and line.rstrip() in ("---", "+++")
        if not line.strip():
            return False
        return self._is_indented_code(line, follows_blank) or self._opens_block(line)

    def _is_indented_code(self, line: str, follows_blank: bool) -> bool:
        """Code lies deeper below a list's item or a note. Below a tag, indents mean nothing."""
        indent = len(line[: -len(line.lstrip())].expandtabs(4))
        if indent < self._code_indent and (not indent or _ITEM.match(line)):
            self._code_indent = inf if line[0] == "<" else indent + 8 if _ITEM.match(line) else 4
        opens = follows_blank and not (_INDENTED_PROSE.match(line.rstrip()) or _FENCE.match(line))
        is_code = indent >= self._code_indent and (opens or self._is_in_indented_code)
        self._is_in_indented_code = is_code
        return is_code

    def _opens_block(self, line: str) -> bool:
        """A line that opens HTML may have prose before it, so it does not count as code."""
        if fence := _FENCE.match(line):
            marks = fence[1] or fence[2]
            self._closing = regex.compile(rf"^[ \t>]*+{marks[0]}{{{len(marks[:99])},}}+\s*$")
        elif line.lstrip().startswith("<"):
            for raw in _RAW_HTML.finditer(line):
                if raw["open"] is not None:
                    self._closing = regex.compile(rf"(?i)</{raw['raw']}>" if raw["raw"] else "-->")
        return bool(fence)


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
    """Stars that open or close are markup. Those in `f***` and `2 * 3` are prose."""
    depths = Counter[str]()
    for span in stars:
        before, after = text[max(0, span.start - 3) : span.start], text[span.end : span.end + 1]
        mark, size = text[span.start], span.end - span.start
        # Bold may have been opened on a line above, which a file's reader does not show.
        may_close = depths[mark] > 0 or (size == 2 and len(before.split(" ")[-1]) == 3)
        is_inside_word = after.isalnum() and (size != 2 or not depths[mark])
        if may_close and before[-1:].strip() and not is_inside_word:
            depths[mark] = max(0, depths[mark] - size)
            yield span
        elif after.strip() and not before[-1:].isalnum():
            depths[mark] += size
            yield span


@lru_cache(maxsize=8)
def _pattern(keep: tuple[str, ...]) -> regex.Pattern:
    """The terms come last, so that one does not break up an address that begins with it."""
    terms = [
        r"\s+".join(regex.sub("['’]", "['’]", regex.escape(word)) for word in term.split())
        for term in sorted(keep, key=len, reverse=True)
    ]
    letter = rf"[^\W_{_UNSPACED}]"
    kept = rf"| (?P<WORD> (?<!{letter}) (?fi:{'|'.join(terms)}) (?!{letter}) )" if keep else ""
    return regex.compile(_PATTERN + kept, regex.VERBOSE | regex.MULTILINE)
