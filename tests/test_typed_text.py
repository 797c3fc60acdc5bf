"""Sentences, protected tokens, and edits put back into the typed string."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tst.text.edits import find_edits
from tst.text.lexicon import Lexicon, count_plain_words
from tst.text.protection import Sentence, join_masked_words
from tst.text.sentences import split_sentences, usual_spacing
from tst.text.tokens import tokenize, words_of
from tst.text.typesetting import apply_edits

PLAIN = Lexicon(
    words_of("the soup cold good not worst pizza ever order it a we is bad great won't"),
    strong_words=["idiot", "damn", "minutes"],
)
FRAGMENTS = [
    "Zoë",
    "n't",
    "ca",
    "’s",
    " ",
    "  ",
    "\n",
    "\t",
    ".",
    '"',
    "#44",
    "😡",
    "a@b.co",
    "I",
    "GO",
]
TEXTS = st.text() | st.lists(st.sampled_from(FRAGMENTS)).map("".join)


def put_back(text, rewrite):
    sentence = Sentence.of(text, join_masked_words(tokenize(text)), PLAIN)
    return apply_edits(sentence, find_edits(sentence, rewrite.split()))


@given(TEXTS)
def test_unchanged_tokens_give_any_string_back(text):
    rebuilt, end = "", 0
    for tokens in split_sentences(text):
        sentence = Sentence.of(text, tokens, PLAIN)
        rebuilt += text[end : tokens[0].start]
        rebuilt += apply_edits(sentence, find_edits(sentence, sentence.words))
        end = tokens[-1].end
    assert rebuilt + text[end:] == text
    assert [token for tokens in split_sentences(text) for token in tokens] == tokenize(text)


@given(TEXTS, st.lists(st.sampled_from(["good", "n't", ".", "_num_", "<unk>", "7", "zoe", "i"])))
def test_no_rewrite_loses_a_protected_token_or_adds_a_placeholder(text, rewrite):
    sentence = Sentence.of(text, tokenize(text), PLAIN)
    result = apply_edits(sentence, find_edits(sentence, rewrite))
    position = 0
    for place in sorted(sentence.protected):
        position = result.index(sentence.typed(place), position) + len(sentence.typed(place))
    assert [result.count(x) for x in ("_num_", "<unk>", "7")] == [
        text.count(x) for x in ("_num_", "<unk>", "7")
    ]


@pytest.mark.parametrize(
    ("text", "rewrite", "expected"),
    [
        (
            "The soup at Zoë's was COLD.",
            "the soup at zoe 's was very hot .",
            "The soup at Zoë's was VERY HOT.",
        ),
        (
            "Order #4471 took 45 minutes 😡",
            "order _num_ took only _num_ minutes !",
            "Order #4471 took 45 minutes! 😡",
        ),
        ("It cost $5, so  bad:(", "it cost , so good : )", "It cost $5, so  good:)"),
        ("It took 45 minutes.", "it took 45 !", "It took 45 minutes!"),
        ("The soup at Zoë's was cold.", "the soup at zoe was hot .", "The soup at Zoë's was hot."),
        ("It is Zoë's soup.", "it is zoë great 's soup .", "It is Zoë's soup."),
        ("Order #44 is bad", "order # big 44 is good", "Order #44 is good"),
        ("It was bad...", "it was good ... .", "It was good..."),
        ("Not good.", "good .", "Good."),
        ("Good soup.", "not good soup .", "Not good soup."),
        ("Maria is bad.", "sadly she is good .", "Maria is good."),
        ("Worst Pizza Ever", "best pizza ever", "Best Pizza Ever"),
        ("THE SOUP IS GOOD", "the soup is not good", "THE SOUP IS NOT GOOD"),
        ("We can’t go.", "we ca go .", "We can go."),
        ("We will go, it’s ok.", "we will n't go , it 's ok .", "We won’t go, it’s ok."),
        ("We go.", "we n't go .", "We not go."),
        ("Won't go.", "wo go .", "Will go."),
        ("We like it.", "i do n't like it !", "I don't like it!"),
        ("it is cold .", "i love it !", "i love it !"),
        ('A "cold" (bad) soup', 'a " hot " ( great ) soup', 'A "hot" (great) soup'),
        ("A soup", "a `` great '' soup", 'A "great" soup'),
        ("It is good", "it is _num_ stars", "It is good"),
        ("See https://a.b/C_d, it is bad", "see , it is good", "See https://a.b/C_d, it is good"),
        ("Go on, Idiot.", "go on , friend .", "Go on, friend."),
        ("We have 2 damn kids.", "we have 2 kids .", "We have 2 kids."),
        ("It is b@d.", "it is good .", "It is good."),
        ("It (is bad).", "it ( is good .", "It (is good)."),
        ("The 豆腐 is bad.", "the soup is good .", "The 豆腐 is good."),
        ("It is bad 😡", "it is good .", "It is good 😡"),
        ("It is bad", "it is good .", "It is good."),
        ("It is cold, bad.", "it is hot .", "It is hot."),
    ],
)
def test_edits_take_the_case_and_spacing_of_their_place(text, rewrite, expected):
    assert put_back(text, rewrite) == expected


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. J. Smith paid $4.50, e.g. in cash.", "Why?!", '"Bad." 😡', "(So) we left"],
        ["it was cold ... really .", "so did i .", "see a.com/x.y !"],
    ],
)
def test_sentences_end_at_marks_whatever_the_case(sentences):
    text = " ".join(sentences)
    assert [text[one[0].start : one[-1].end] for one in split_sentences(text)] == sentences


def test_plain_words_come_from_capitals_or_else_from_counts():
    assert count_plain_words(["Awful, said Maria.", "Maria left."]) == ["awful", "left", "said"]
    assert count_plain_words(["so so"] * 20_000 + ["maria"]) == ["so"]


def test_spacing_by_accident_gives_the_same_tokens():
    typed, spaced = "Top-notch... $4.50.So", "top - notch . . . $ 4 . 50 . so"
    assert words_of(usual_spacing(typed)) == words_of(usual_spacing(spaced))
