"""Only prose is rewritten: what counts as markup, and that every kind of method leaves it whole."""

import subprocess
import sys
from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tst as library
from tests import toy
from tests.test_pieces import Swapper
from tst.methods.pieces import Choice, PieceRewriter, PieceSize, Verdict
from tst.methods.typed import Request
from tst.storage.digests import ROOT
from tst.text.faults import find_fault
from tst.text.markup import CodeLines
from tst.text.placeholders import hide, set_aside

# Each `§` parts prose from markup, and the first part is prose.
CASES = [
    "It was §**§vile§**§ and §_§foul§_§, or §~~§grim§~~§.",
    "§![vile soup](img/vile.png)",
    "See §[§the vile menu§](https://a.org/x_(y) 'vile')§ and §[§this§][vile]§.",
    '§<a href="/vile" title="a > b">§The soup was vile§</a>',
    "§<p>§It was vile.§<br/>§So vile§&nbsp;§here§</p>§§<!-- vile -->",
    "§<script>vile()</script>§Vile §<code>vile</code>",
    "§## §Vile\n§> - [x] §vile\n§1. §vile",
    "§|§ dish §|§ vile §|",
    '§[vile]: https://a.org "vile"',
    "Run §`vile --now`§, §``a`b``§, §vile_thing§, §vile()§, §--vile§ or §mode=vile§.",
    "Vile:\n§```py§\n§x = vile§\n§```§\nVile.\n\n§    vile = 1",
    "§/usr/vile/bin§, §~/vile§, §C:\\vile\\a.txt§, §a/vile/b§ and §img/vile.png§.",
    "§vile.com§, §sub.vile.co.uk/a?b=1§, §notes.txt§ or §me@vile.org§.",
    "§{vile}§ §{{ user.vile }}§ §${vile}§ §{}§ §{% if vile %}",
    "§%(vile)s§ §%1$s§ §%s§ §[vile]§ §$VILE",
    "§{n, plural, one {vile} other {vile}}§ by §@vile§, §#vile",
    "Vile §" + "a" * 5000 + "§ §" + "!" * 50,
    "§x.com§, §t.co/vile§, §Vile.Com§, §.vile§, §*.vile§, §localhost:80/vile§ or §s3://vile/a§.",
    "§$HOME/vile§, §/a?b=vile&c=1§, §a::vile::b§, §obj.vile(x)§, §git@a.org:vile/a.git§.",
    "§\\\\host\\vile§, §..\\vile§ and §%DATA%\\vile§ or §![vile][logo]",
    "§%@§ §%ld§ §%%vile%%§ §*|VILE|*§ §:vile§ §<% a > vile %>§ §[your vile name]",
    'It was §\\"§vile§\\"§.§\\n§So vile§\\n§Vile§\t§vile§\r§vile§\u2028§vile',
    "§**§So §*§vile§***§, §**§Note:§**§vile",
    "§**§It was",
    "so vile§**§, motherf***",
    "---\r\n§title: vile\r§\n§# vile\r§\n§tags: vile\r§\n---\r\nVile.",
    "§- ```§\n§  vile§\n§  ```§\nVile.\n§~~~ {.py}§\n§vile§\n§~~~§\nVile.",
    "§- §Vile\n\n    It was vile, and\n    grim.\n\n§        vile = 1",
    "Vile:\n\n§    # It is vile.§\n§    - vile§\nVile.",
    "§<td>§\n\n        It was vile",
    "Vile\n§~~~~~~~~~~§\nVile!!!!!!!!!!",
    "<pre-order was vile. [The soup was vile.] If a <b it is vile, so x = y.",
    "§[Edit]§: vile",
    "这家餐厅很糟糕" * 10,
    "You f***, it's sh*t and b@d, 2 * 3 w/o a/c, e.g. 100%sure.",
    "It was vile.the end, and/or 3 < 5 > 2, don`t, won`t. `` So '' is `` this '' .",
]
MARKUP = ["{vile}", "%(x)s", "[item]", "vile.com", "/usr/vile", "`vile`", "<br>", "😡", "&amp;"]
AROUND = ["**{}**", "<b>{}</b>", "[{}](a/vile.png)", "({})", '"{}"', "“{}”", "{}", "{}", "{}"]
WORDS = st.sampled_from(["the soup was vile", "my tea is", "grim", "foul", "Zoë", *MARKUP])
TEXTS = st.lists(
    st.tuples(st.sampled_from(AROUND), WORDS, st.sampled_from([" ", " ", ", ", ". ", "\n- "])),
    min_size=1,
    max_size=6,
).map(lambda parts: "".join(around.format(words) + end for around, words, end in parts))


class Careless(PieceRewriter):
    """Drops, adds and moves words at random, and takes the first rewrite that passes."""

    piece_size = PieceSize(1, 40)

    def judge(self, pieces, target):
        return [Verdict(None)] * len(pieces)

    def choose(self, pieces, target, keeps_names):
        return [Choice(next(self._sound(piece), piece), None) for piece in pieces]

    def _sound(self, piece):
        random = Random(piece)
        for _ in range(30):
            parts = piece.replace("{", "§{").replace("}", "}§").replace(" ", "§ §").split("§")
            for _ in range(2):
                moved = parts.pop(random.randrange(len(parts)))
                parts.insert(random.randint(0, len(parts)), random.choice([moved, "great", ""]))
            if not find_fault(piece, text := "".join(parts)):
                yield text


def skeleton(text):
    """The markup that `TEXTS` can hold, counted without the product's help."""
    counts = Counter({one: text.count(one) for one in [*MARKUP, "**", "<b>", "](a/vile.png)"]})
    balance = [text.count("(") - text.count(")"), text.count("“") - text.count("”")]
    empty = [one for one in ("****", "<b></b>", "[](", "()", '""') if one in text]
    return counts, balance, text.count('"') % 2, text.count("\n- "), empty


@pytest.fixture(scope="module")
def model(own_model):
    return library.load(own_model[0])


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[:20])
def test_what_is_markup(case):
    parts = case.split("§")
    assert set_aside("".join(parts)).originals == parts[1::2]


@given(
    st.text() | st.lists(st.sampled_from([*"*_`<>[](){}|\n a", "\u01c2", "\ue000"])).map("".join)
)
def test_what_was_hidden_comes_back(text):
    hidden = hide(text, ("a a",))
    assert hidden.restore(hidden.text) == text


def test_html_that_opens_within_a_line_hides_the_lines_below():
    lines = ["<head><style>", "p.vile,", "</style>", "Use `<script>`.", "<pre>a</pre>", "Vile."]
    assert list(map(CodeLines().is_code, lines)) == [False, True, True, False, False, False]


def test_a_kept_term_is_found_in_any_case_and_only_whole():
    text = "VILE  Joe’s, vile joe's, vile joe'so, vile.com, C++"
    kept = ["VILE  Joe’s", "vile joe's", "vile.com", "C++"]
    assert set_aside(text, ("Vile Joe's", "c++")).originals == kept
    assert set_aside("这家海底捞很糟糕", ("海底捞",)).text == "这家{1}很糟糕"


@given(TEXTS)
def test_no_free_rewrite_breaks_markup(text):
    ((rewrite, _),) = Careless().rewrite([text], Request("x"))
    assert skeleton(rewrite.text) == skeleton(text)


@settings(max_examples=10)
@given(st.lists(TEXTS, min_size=10, max_size=10))
def test_no_word_level_rewrite_breaks_markup(model, texts):
    rewrites = model.transfer(texts, "happy", source="angry")
    assert list(map(skeleton, rewrites)) == list(map(skeleton, texts))


@pytest.mark.parametrize(
    "frame",
    [
        "The soup was **§**.",
        "<p>The soup was §.</p>",
        "(The soup was §.)",
        "| vile.com | My tea is §! |",
        "[The soup was §.]",
        "{% if x %}The soup was §{% endif %}.",
        "The soup was&nbsp;§[^1].",
        "12\tThe soup was §.\\n",
    ],
)
def test_the_prose_within_markup_is_rewritten(model, frame):
    expected = {frame.replace("§", word) for word in toy.ADJECTIVES["happy"]}
    assert model.transfer(frame.replace("§", "vile"), "happy") in expected
    assert Swapper().transfer([frame.replace("§", "bad")], None, "x") == [
        frame.replace("§", "good")
    ]


LONG_INPUTS = r"""
from tst.text import placeholders, tokens
units = [*"a1*_`<[{%/\\-@\u0301🇫", "a.", "a-", "a_", "a/", "a@", "<a ", '<a "', "[a](", "`a``"]
units += ["{a{", "<!--", "<pre ", "<tt>", "a=", "*a ", "> ", "1.", "a::", "👩\u200d", "![", "%1"]
units += ["<%", "<a b=", "a::b(", "[a "]
for unit in units:
    placeholders.hide(unit * (100_000 // len(unit)))
placeholders.hide("\n    " + ". " * 50_000 + "x")
tokens.tokenize("🇫" * 100_000)
"""


def test_the_longest_texts_take_linear_time():
    """Each takes under a second. In quadratic time, any one of them would pass the limit."""
    limit = "import resource; resource.setrlimit(resource.RLIMIT_CPU, (90, 90))"
    subprocess.run([sys.executable, "-c", limit + LONG_INPUTS], cwd=ROOT, check=True)
