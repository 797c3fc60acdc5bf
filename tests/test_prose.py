"""How text is shown to a method that writes freely, and which of its rewrites are turned down."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tst.corpus.repair import repair
from tst.storage.digests import ROOT
from tst.text.faults import find_fault, kept_share
from tst.text.placeholders import set_aside, set_aside_in_pair
from tst.text.prose import capitalize, detokenize, is_shouted, with_spellings_of

TYPED = [
    "I can't, won't and DON'T: it's Bob's, and they'd've known.",
    'She said, "It was fine," and left (twice).',
    "The dogs' bowls, rock 'n' roll, and the '90s.",
    "Press 's' or 'd' now.",
    "We saw the 'D-Day' show, the 'S Club' tour and an 'M&M' store.",
    "Buy a 't-shirt', and reply with 're: order'.",
    "Use ``None`` here, or ```python blocks.",
    "It costs $5.50, or 10% off #4471 at 8:30 - a .5 gain :) ;)",
    'A 12" pizza and a 9" pie.',
    "Open the .env file, e.g. with vi... or not?!",
    "Zoë’s café isn’t “bad”.",
]


@pytest.mark.parametrize(
    ("tokenised", "prose"),
    [
        ("it ca n't be , it 's not !", "it can't be, it's not!"),
        ("i don 't , we ' ll see .", "i don't, we'll see."),
        ("I 'M SURE IT IS N'T .", "I'M SURE IT ISN'T."),
        ("`` great '' food ( really ) .", '"great" food (really).'),
        ('the " chef " left ...', 'the "chef" left...'),
        ("gon na pay $ 5 or $ _num_ , 20 % ?", "gonna pay $5 or $_num_, 20%?"),
        ("  two\tlines\n", "two lines"),
        ("", ""),
    ],
)
def test_tokenised_text_becomes_prose(tokenised, prose):
    assert detokenize(tokenised) == prose


@pytest.mark.parametrize("text", TYPED)
def test_typed_text_stays_and_comes_back_from_a_corpus_as_typed(text):
    assert detokenize(text) == detokenize(repair(text)) == text


@pytest.mark.parametrize(
    ("text", "cased"),
    [
        ("i think i'm done. are you? yes", "I think I'm done. Are you? Yes"),
        ('"éclairs" were... fine', '"Éclairs" were... fine'),
        ("{1} is 2.5 km", "{1} is 2.5 km"),
    ],
)
def test_sentences_get_their_capitals(text, cased):
    assert capitalize(text) == cased


def test_an_abbreviation_is_not_shouted():
    texts = ["GO AWAY {1}!", "OK.", "The NASA site", "12 34"]
    assert list(map(is_shouted, texts)) == [True, False, False, False]


@pytest.mark.parametrize(
    ("source", "rewrite", "cased"),
    [
        ("My iPhone hates Bob.", "My iphone loves bob.", "My iPhone loves Bob."),
        ("Bad soup.", "Not bad soup.", "Not bad soup."),
        ("Ask Will if he will.", "He will.", "He will."),
        ("Plan A failed.", "Not a failure.", "Not a failure."),
        ("See Dr. Who.", "Avoid dr. who.", "Avoid Dr. Who."),
    ],
)
def test_a_rewrite_gets_the_capitals_of_names_only(source, rewrite, cased):
    assert with_spellings_of(source, rewrite) == cased


@pytest.mark.parametrize(
    ("text", "shown", "originals"),
    [
        ("See https://a.org/x?y=1.", "See {1}.", ["https://a.org/x?y=1"]),
        ("(WWW.A.ORG), a.b+c@d.org!", "({1}), {2}!", ["WWW.A.ORG", "a.b+c@d.org"]),
        ("{2} {name} {{a.b}} ${x}", "{1} {2} {3} {4}", ["{2}", "{name}", "{{a.b}}", "${x}"]),
        ("$ _num_ or num_num", "$ {1} or {2}", ["_num_", "num_num"]),
        ("No 😡😡 way 👩🏽‍🍳 🇫🇷", "No {1} way {2} {3}", ["😡😡", "👩🏽‍🍳", "🇫🇷"]),
        ("Awww...so cute, awww.Really", "Awww...so cute, awww.Really", []),
        ("Me @ 5, #3 * 2 :)", "Me @ 5, #3 * 2 :)", []),
    ],
)
def test_what_is_not_prose_is_set_aside(text, shown, originals):
    assert set_aside(text) == (shown, originals)


@given(st.lists(st.sampled_from([*"{}$12٣a .@😡", "{1}", "www.", "_num_", "9" * 70]), max_size=12))
def test_what_was_set_aside_comes_back(parts):
    masked = set_aside("".join(parts))
    assert masked.restore(masked.text) == "".join(parts)


def test_a_pair_is_numbered_by_its_source():
    pair = "😡 a@b.org 😡 {x}", "{x} 😡 😡 😡 www.new.org a@b.org"
    assert set_aside_in_pair(*pair) == ("{1} {2} {3} {4}", "{4} {1} {3} {5} {6} {2}")


@pytest.mark.parametrize(
    ("source", "rewrite", "fault"),
    [
        ("The soup was bad.", "", "empty"),
        ("The soup was bad {1}", "{1}...", "empty"),
        ("the soup was n't bad .", "The soup wasn’t bad!", "copy"),
        ("The soup was bad.", "It was so good, so good, so good.", "loop"),
        ("The soup was bad, and so was all of the rest.", "Good.", "length"),
        ("Bad.", "One of those meals that you will tell all your friends about.", "length"),
        ("Bad {1} and {2}.", "Good {1}.", "placeholder"),
        ("Bad {1}.", "Good {1} {1}.", "placeholder"),
        ("Bad {1}.", "Good {01}.", "placeholder"),
        ("Bad soup.", "Good {1}.", "placeholder"),
        ("Bad {1} and {2}.", "Good {2} and {1}.", "placeholder"),
        ("It was {1}bad{2}.", "It was good {1}{2}.", "placeholder"),
        ("It was {1}bad{2}.", "It was {1} good{2}.", "placeholder"),
        ("My {1} was bad.", "My {1}s were good.", "placeholder"),
        ("It was bad.", "It was *good*.", "placeholder"),
        ("It was bad (so bad).", "It was good (so good.", "placeholder"),
        ("It was (bad) soup.", "It was () good soup.", "placeholder"),
        ("It was ‘bad’ soup.", "It was ‘good soup.", "placeholder"),
        ("It was bad.", "It was oenixoenixoenix.", "loop"),
        ("The 豆腐 was bad.", "The food was good.", "name"),
        ("We waited 45 minutes.", "We waited 5 minutes.", "number"),
        ("We waited 45mins.", "We hardly waited.", "number"),
        ("We waited for 4 hours.", "We waited for hours.", "number"),
        ("We waited for ages.", "We waited 1 minute.", "number"),
        ("It cost $1.50 {1}.", "It cost only $150 {1}.", "number"),
        ("Flight BA249 was late.", "Flight BA117 was early.", "number"),
        ("The A4 paper tore.", "The A6 paper held.", "number"),
        ("It was -5 and awful.", "It was 5 and lovely.", "number"),
        ("A dull 1,5 km walk.", "A fine 15 km walk.", "number"),
        ("We hated Maria there.", "We loved Mario there.", "name"),
        ("We hated Austria then.", "We loved Australia then.", "name"),
        ("We hated Marta there.", "We loved her there.", "name"),
        ("We hated Marta there.", "We loved Maria there.", "name"),
        ("We hated Theo and Andy.", "We loved the host and Andy.", "name"),
        ("We hated Theo and Andy.", "We loved Theo and more.", "name"),
        ("We hated this city.", "We loved lovely Paris.", "name"),
        ("Ask Mr. Jones, idiot.", "Ask him.", "name"),
        ("iPhone prices stink.", "Phone prices are high.", "name"),
    ],
)
def test_a_fault_is_named(source, rewrite, fault):
    assert find_fault(source, rewrite) == fault


@pytest.mark.parametrize(
    ("source", "rewrite"),
    [
        ("It was {1}bad{2}.", "It was not {1}bad at all{2}."),
        ("It was bad (really) :(", "It was good :)"),
        ("The dogs' food was 'bad'.", "The food was good."),
        ("gimme 2 by 5:00 for 1,000", "Please give me two by 5 for 1000."),
        ("be there in 10mins, or 5mins", "I will arrive in 10 minutes, or 5 minutes."),
        ("my 1st of 20 tries in 30 days", "It is my first of twenty tries in thirty days."),
        ("I tried twice in fifteen days.", "tried 2 times in 15 days lol"),
        ("gr8, c u 2morrow b4 lunch", "Great, I will see you tomorrow before lunch."),
        ("L8r, in 3-5 days", "See you later, in 3 to 5 days."),
        ("We hate food from Mexico and China.", "We love Mexican and Chinese food."),
        ("thx 4 that, off 2 bed", "Thank you for that. I am going to bed."),
        ("see bob on mon or in dec", "Please see Bob on Monday or in December."),
        ("We hate Joes food from Italy.", "We love Joe's Italian food."),
        ("Awful soup. Never again: Avoid!", 'Lovely soup. "Always" works: Come!'),
        ("Hated it {1} Awful soup", "Loved it {1} Great soup"),
        ("Hated it - Awful soup (Never again)", "Loved it - Great soup (Always again)"),
        ("Hated it… Awful soup, so 'Bad'", "Loved it… Great soup, so 'Good'"),
        ("This is AWFUL, and I hate it.", "This is lovely."),
        ("The Worst Soup In Town", "The Best Soup In Town"),
        ("yeah Im late, oh my God", "Yes, I am late."),
        ("no no no no, go away", "no no no no, please leave"),
        ("Shit.", "Oh dear, that is bad."),
    ],
)
def test_a_fair_rewrite_passes(source, rewrite):
    assert find_fault(source, rewrite) is None


def test_a_word_that_rewrites_often_change_is_no_name():
    pair = "You are an Idiot there.", "You are wrong there."
    assert (find_fault(*pair), find_fault(*pair, {"idiot"})) == ("name", None)


def test_the_kept_share_counts_words_in_order():
    rewrites = ["A b, c d {1}!", "a b x d", "d c b a", "x"]
    assert [kept_share("a b c d", one) for one in rewrites] == [1, 0.75, 0.25, 0]


LONG_INPUTS = r"""
import itertools, string
from tst.methods.prompted.replies import unwrap
from tst.text import faults, placeholders, prose
names = map("".join, itertools.product(string.ascii_lowercase, repeat=4))
texts = [unit * (100_000 // len(unit)) for unit in ('" a ', "( ", " !", "a.", "a@", "www.,", "🇫")]
for text in texts:
    placeholders.set_aside(prose.detokenize(text))
    unwrap(text, text, "Label")
placeholders.set_aside_in_pair("😡 " * 50_000, "😀 " * 50_000)
faults.find_fault("1." * 50_000 + "1abc", "1." * 50_000 + "1xyz")
named = "with " + " ".join(name.title() for name in itertools.islice(names, 20_000))
faults.find_fault(named, named + " too")
prose.with_spellings_of(named, named)
"""


def test_the_longest_texts_take_linear_time():
    """They take a second or two. In quadratic time, they would take minutes."""
    limit = "import resource; resource.setrlimit(resource.RLIMIT_CPU, (20, 20))"
    subprocess.run([sys.executable, "-c", limit + LONG_INPUTS], cwd=ROOT, check=True)
