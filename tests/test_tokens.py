import pytest
from hypothesis import given
from hypothesis import strategies as st

from tst.corpus.splits import read_split
from tst.text.tokens import tokenize, words_of

awkward = (
    st.text(alphabet="an't’sN1.,:-/@_ \t\n\x1c\u00a0\u00ad\u0301\u200d\u0600İ😡👩") | st.text()
)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I can't, and WON’T.", "i ca n't , and wo n't ."),
        ("i ca n't , and wo n't .", "i ca n't , and wo n't ."),
        ("The soup at Zoë's was COLD.", "the soup at zoë 's was cold ."),
        ("Zoe\u0308", "zoë"),
        ("Order #4471 took 45 minutes😡😡", "order # 4471 took 45 minutes 😡 😡"),
        ("$1,200.50 at 8:30pm, 1/2 off.", "$ 1,200.50 at 8:30pm , 1/2 off ."),
        ("_num_ stars num_num num_extend", "_num_ stars num_num num_extend"),
        ("top-notch--really... `` wow ''", "top-notch -- really ... `` wow ''"),
        ("O'Reilly's 'special' rock'n'roll", "o'reilly 's ' special ' rock'n'roll"),
        ("“A ‘de\u00adcent’ try…”", "\" a ' decent ' try ... \""),
        ("shouldn't've", "should n't 've"),
        ("don 't", "don 't"),
        ("(see https://a.example/x?y=1).", "( see https://a.example/x?y=1 ) ."),
        ("Mail jo.b+x@a.example.", "mail jo.b+x@a.example ."),
        ("👩‍👩‍👧🇫🇷👍🏽", "👩‍👩‍👧 🇫🇷 👍🏽"),
        ("नमस्ते दुनिया", "नमस्ते दुनिया"),
        (" \t\n", ""),
    ],
)
def test_words(text, words):
    assert words_of(text) == words.split()


def test_offsets_point_into_the_original():
    text = "İt  ISN’T ok"
    assert [text[one.start : one.end] for one in tokenize(text)] == ["İt", "IS", "N’T", "ok"]


@given(awkward)
def test_only_white_space_lies_between_tokens(text):
    position = 0
    for token in tokenize(text):
        assert position <= token.start < token.end
        assert not text[position : token.start].strip()
        position = token.end
    assert not text[position:].strip()


@given(awkward)
def test_words_survive_being_stored_between_spaces(text):
    words = words_of(text)
    assert " ".join(words).split() == words


@given(awkward)
def test_the_runs_between_spaces_can_be_tokenised_apart(text):
    assert [word for run in text.split() for word in words_of(run)] == words_of(text)


def test_yelp_keeps_its_own_tokens(yelp_small):
    lines = read_split(yelp_small / "text", "dev")["negative"]
    assert sum(words_of(line) == line.split() for line in lines) > 0.98 * len(lines)
