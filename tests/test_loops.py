import pytest

from tst.text.edits import is_loop


@pytest.mark.parametrize(
    ("source", "rewrite", "expected"),
    [
        ("they did not need it .", "they did not know that they did not know that they did", True),
        ("so bad .", "so very very very very good .", True),
        ("so bad .", "so very very good .", False),
        ("tea was cold and soup was bland .", "tea was great and soup was great .", False),
        ("no no no no no !", "no no no no no no !", False),
        ("", "", False),
    ],
)
def test_only_new_and_persistent_repetition_is_a_loop(source, rewrite, expected):
    assert is_loop(source.split(), rewrite.split()) is expected
