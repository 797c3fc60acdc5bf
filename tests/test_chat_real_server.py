"""`ServerChat` against `transformers serve`, whose responses no test has scripted."""

import pytest

import tst
from tests.chat_server import CONTEXT_TOKENS, MODEL, real_chat
from tst.chat.server import ServerChat
from tst.errors import TstError


def turns(instruction, *examples):
    start = [{"role": "system", "content": instruction}]
    for question, answer in examples:
        start += [{"role": "user", "content": question}, {"role": "assistant", "content": answer}]
    return start


CAPITALS = turns("Name the capital.", ("Spain", "Madrid"), ("Japan", "Tokyo"))


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with real_chat(tmp_path_factory.mktemp("server")) as url:
        yield url


def test_the_only_model_is_found_and_replies_in_order(url):
    chat = ServerChat(url, None)
    assert chat.reply(CAPITALS, ["France", "Italy", "Germany"]) == ["Paris", "Rome", "Berlin"]
    assert chat.model == MODEL


def test_a_choice_is_read_from_the_reply(url):
    rows = ServerChat(f"{url}/v1/", MODEL).choose(CAPITALS, ["Italy", "Germany"], ["paris", "rome"])
    assert rows == [[0, 1], [0.5, 0.5]]


def test_a_text_beyond_the_context_fails_alone(url):
    questions = ["France " * CONTEXT_TOKENS, "France"]
    assert ServerChat(url, MODEL).reply(CAPITALS, questions) == ["", "Paris"]


def test_a_reply_that_runs_on_is_empty(url):
    assert ServerChat(url, MODEL).reply([], ["Write a long story about a dragon."]) == [""]


@pytest.mark.parametrize(
    ("path", "model", "cause"), [("/v2", MODEL, "404.*--url"), ("", "other", "400.*--llm")]
)
def test_a_wrong_path_or_model_is_explained(url, path, model, cause):
    with pytest.raises(TstError, match=cause):
        ServerChat(url + path, model).reply(CAPITALS, ["France"])


def test_a_text_is_rewritten_from_the_users_examples(url):
    examples = [(f"I like {what}.", f"I love {what}.") for what in ("cats", "rain", "old maps")]
    assert (
        tst.prompt("I like green tea.", "keen", examples=examples, url=url) == "I love green tea."
    )
