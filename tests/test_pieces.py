"""How typed text is cut up for a method that writes freely, and put together again."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tst.methods.pieces import Choice, PieceRewriter, PieceSize, Verdict
from tst.methods.typed import Request


class Swapper(PieceRewriter):
    """Writes `good` for `bad`, and is unsure of `fine`, which it writes for `poor`."""

    def __init__(self, sentences=1, words=12):
        self.piece_size, self.shown = PieceSize(sentences, words), []

    def judge(self, pieces, target):
        return [Verdict(0.9 if "good" in x else 0.3 if "fine" in x else 0.1) for x in pieces]

    def choose(self, pieces, target, keeps_names):
        self.shown += pieces
        texts = [one.replace("bad", "good").replace("poor", "fine") for one in pieces]
        return [
            Choice(a, b.probability) for a, b in zip(texts, self.judge(texts, target), strict=True)
        ]


@pytest.mark.parametrize(
    ("text", "size", "pieces"),
    [
        ("One is. Two is! Three is", (1, 12), ["One is.", "Two is!", "Three is"]),
        ("One is. Two is! Three is", (2, 12), ["One is. Two is!", "Three is"]),
        ("One is. Two is! Three is", (3, 5), ["One is.", "Two is! Three is"]),
        ("One is.\r\n\r\nTwo\nis", (9, 99), ["One is.", "Two", "is"]),
        ("a b c d, e f g h i.", (1, 6), ["a b c d,", "e f g h i."]),
        ("Dr. No is n't at www.a.org , 😡", (1, 12), ["Dr. No isn't at {1},"]),
        ("Mail a@b.org now. Or c@d.org now.", (1, 12), ["Mail {1} now.", "Or {1} now."]),
        ("12:30\n😡\n---\nwww.a.org\n \n", (1, 12), []),
        ("<p>One <b>is</b> it.</p><p>Two</p>", (9, 99), ["One {1}is{2} it.", "Two"]),
        ('- <a href="/x">One is</a>\n| Two | (is.) |', (9, 99), ["One is", "Two", "is."]),
        ("Sorry. {name} is late :(", (1, 12), ["Sorry.", "{1} is late :("]),
        ("One" + " " * 200 + "is.", (1, 12), ["One is."]),
        ("x" * 200 + "\nShort.", (1, 12), ["Short."]),
    ],
)
def test_the_pieces_that_a_method_sees(text, size, pieces):
    method = Swapper(*size)
    assert method.transfer([text], None, "x") == [text]
    assert method.shown == pieces


@given(st.lists(st.sampled_from(["bad", "Soup", "{1}", "😡", "it.", "so,", "\n", "\r\n"])))
def test_only_the_rewritten_words_change(words):
    text = " ".join(words)
    assert Swapper(2, 5).transfer([text], None, "x") == [text.replace("bad", "good")]


@pytest.mark.parametrize(
    ("text", "source", "strength", "expected"),
    [
        ("So bad.", None, 0.5, ("So good.", 0.9, "rewritten")),
        ("So good .", None, 0.5, ("So good .", 0.9, "already in that style")),
        ("So good.\t So  bad !", None, 0.5, ("So good.\t So good!", 0.9, "rewritten")),
        ("So good. So grim.", None, 0.5, ("So good. So grim.", 0.5, "not rewritten")),
        ("So good, so bad.", "other", 0.5, ("So good, so good.", 0.9, "rewritten")),
        ("So bad.", "x", 0.5, ("So bad.", 0.1, "already in that style")),
        (
            "So bad. It is so very grim.",
            None,
            0.5,
            ("So bad. It is so very grim.", 0.1, "not rewritten"),
        ),
        ("So poor.", None, 0.5, ("So poor.", 0.1, "not rewritten")),
        ("It was so poor.", None, 0.3, ("It was so fine.", 0.3, "rewritten")),
        ("So bad.", None, 0.3, ("So bad.", 0.1, "not rewritten")),
        ("So bad.", None, 0, ("So bad.", 0.1, "not rewritten")),
        (" 12 ", None, 0.5, (" 12 ", None, "not rewritten")),
    ],
)
def test_what_a_user_gets(text, source, strength, expected):
    ((rewrite, _),) = Swapper().rewrite([text], Request("x", source, strength))
    assert tuple(rewrite) == pytest.approx(expected)


def test_a_benchmark_gets_the_rewrites_that_the_method_is_unsure_of():
    assert Swapper().transfer(["So poor.", ""], None, "x") == ["So fine.", ""]


def test_a_long_text_with_no_full_stop_is_shown_once_in_short_pieces():
    method = Swapper()
    assert method.transfer(["bad " * 5000], None, "x") == ["good " * 5000]
    sizes = [len(piece.split()) for piece in method.shown]
    assert sum(sizes) == 5000 and max(sizes) <= 12
