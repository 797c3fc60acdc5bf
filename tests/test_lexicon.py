"""What a model leaves alone, and what it may edit, by the words of its corpus."""

import pytest

import tst as library
from tests import toy
from tst.text.lexicon import Lexicon
from tst.text.tokens import words_of

FOREIGN = ["这家餐厅很糟糕。", "Суп был холодный.", "La comida fue terrible y el servicio lento."]
GERMAN = {
    "gut": [f"das {x} war sehr gut und wir kommen wieder" for x in ("essen", "bier", "zimmer")],
    "schlecht": [f"das {x} ist nicht schön , ich gehe" for x in ("essen", "bier", "zimmer")],
}


@pytest.fixture(scope="module")
def model(own_model):
    return library.load(own_model[0])


def test_the_words_that_carry_a_style_are_found_and_saved(tmp_path):
    Lexicon.count(toy.CORPUS).save(tmp_path)
    lexicon = Lexicon.load(tmp_path)
    assert lexicon.strong_words == {word for words in toy.ADJECTIVES.values() for word in words}
    texts = ["The soup was VILE.", "The soup was great.", "The soup is on my desk."]
    assert [lexicon.lacks_style(text, "happy") for text in texts] == [False, True, True]


def test_no_sentence_lacks_a_style_that_has_no_telling_words():
    alike = Lexicon.count({"a": toy.LINES[::2], "b": toy.LINES[1::2]})
    assert not alike.lacks_style("The soup is on my desk.", "a")


def test_a_language_is_foreign_to_the_corpus_and_not_to_english():
    english, german = "The waiter was rude, and we left early.", "Der Kellner kam leider zu spät."
    assert [Lexicon.count(GERMAN).is_foreign(text) for text in (english, german)] == [True, False]
    assert [Lexicon().is_foreign(text) for text in (english, german)] == [False, True]
    assert not any(map(Lexicon().is_foreign, ["Abysmal.", "gotta cancel tmrw", "u suck lol"]))


def test_a_dish_a_name_or_a_repeated_word_makes_no_sentence_foreign():
    lexicon = Lexicon(words_of("the and it is you with this that was rude terrible they have"))
    texts = ["Terrible gnocchi.", "Terrible crème brûlée.", "José Martínez was rude.", "Yum yum!"]
    assert not any(map(lexicon.is_foreign, texts))
    assert all(map(lexicon.is_foreign, ["差", "Это был terrible", "La soupe était terrible."]))


@pytest.mark.parametrize("source", [None, "angry"])
def test_text_that_cannot_be_read_is_left_and_counted(model, logged, source):
    *rewrites, mixed = model.rewrite(
        [*FOREIGN, f"My tea is vile! {FOREIGN[1]}"], "happy", source=source
    )
    assert rewrites == [(text, None, "not rewritten") for text in FOREIGN]
    assert (mixed.status, mixed.text.endswith(FOREIGN[1])) == ("rewritten", True)
    assert "cannot read were left alone, in 4 texts" in logged.text


def test_a_sentence_with_no_style_gets_no_word_unless_its_style_is_given(model):
    for style in toy.ADJECTIVES:
        assert model.transfer("The soup was.", style) == "The soup was."
    assert any(
        model.transfer("The soup was tea.", x, source="other") != "The soup was tea."
        for x in toy.ADJECTIVES
    )


def test_protection_follows_the_corpus_and_the_user(model):
    happy = {f"The soup was {word}." for word in toy.ADJECTIVES["happy"]}
    assert model.transfer("The soup was Vile.", "happy") in happy
    assert model.transfer("The soup was VILE.", "happy", keep=["vile"]) == "The soup was VILE."
    text, options = "The soup was Tea.", {"to": "happy", "source": "angry"}
    assert "Tea" in model.transfer(text, **options)
    assert model.transfer(text, protect=False, **options) in happy
    with pytest.raises(library.TstError, match="term to keep"):
        model.transfer(text, "happy", keep=[" "])
