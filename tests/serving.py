"""Runs a server on a free port of loopback, in a thread of this process."""

import socket
import threading
from contextlib import contextmanager

import uvicorn

from tests.waiting import wait_until
from tst.cli.transfer import request_options
from tst.errors import TstError
from tst.methods.interface import Rewrite
from tst.serve.app import make_app

DEFAULTS = {"to": None, "source": None, "attributes": None}
DEFAULTS |= request_options(0.5, None, False, None, None)


class Swapper:
    """Stands in for a model where a test must hold a batch, count batches, or cause a fault."""

    method, styles, targets = "swapper", ("bad", "<b>good</b>"), ("bad", "<b>good</b>")

    def __init__(self):
        self.batches, self.options = [], []
        self.may_go_on = threading.Event()
        self.may_go_on.set()

    def rewrite(self, texts, **options):
        if texts:
            self.batches.append(texts)
            self.options.append(options)
            assert self.may_go_on.wait(60)
        if "crash" in " ".join(texts):
            raise ValueError(f"cannot read {texts}")
        if "offline" in texts:
            raise TstError("The chat server does not answer.")
        return [self._swap(text) for text in texts]

    def _swap(self, text):
        if "bad" not in text:
            return Rewrite(text, 0.9, "already in that style")
        found = [
            Rewrite(text.replace("bad", word), 0.9, "rewritten").rated(quality)
            for word, quality in [("good", 0.8), ("very nice", 0.45)]
        ]
        return found[0].rated(0.8, found)


@contextmanager
def serving(model, token=None, **defaults):
    """Yields the address."""
    app = make_app(model, DEFAULTS | defaults, ["127.0.0.1"], token)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            wait_until(lambda: server.started)
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()
