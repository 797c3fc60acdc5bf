"""What the mock chat server says when it plays a model that rewrites the toy corpus."""

import re

from tests import toy

SWAPS = dict(zip(toy.ADJECTIVES["angry"], toy.ADJECTIVES["happy"], strict=True))
SWAPS |= {happy: angry for angry, happy in SWAPS.items()}


def is_judging(messages):
    return messages[0]["content"].startswith("Say whether")


def text_in(messages):
    """The text that is to be rewritten."""
    return re.search(r': "(.*)"$', messages[-1]["content"])[1]


def swapped(text):
    return re.sub(r"\w+", lambda word: SWAPS.get(word[0], word[0]), text)


def teacher(rewrite=swapped):
    """Returns a `respond` for `mock_chat`, which also tells positive from negative."""

    def respond(messages):
        if not is_judging(messages):
            return rewrite(text_in(messages))
        is_happy = any(word in messages[-1]["content"] for word in toy.ADJECTIVES["happy"])
        return "Positive." if is_happy else "negative"

    return respond


def rewriting_requests(server):
    """The messages of each request for a rewrite."""
    bodies = [request.body["messages"] for request in server.requests if request.body]
    return [messages for messages in bodies if not is_judging(messages)]
