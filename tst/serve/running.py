"""Opens the server's socket, and runs it until a signal ends it."""

import logging
import os
import signal
import socket
from ipaddress import ip_address
from typing import Any

import uvicorn

from tst.api.model import load
from tst.errors import TstError
from tst.serve.app import make_app

TOKEN_VARIABLE = "TST_SERVE_TOKEN"
# Each may hold a body, so this bounds the memory that the queue's limits do not.
MOST_CONNECTIONS = 256
_log = logging.getLogger(__name__)


def serve(folder: str, device: str, host: str, port: int, defaults: dict[str, Any]) -> None:
    """Serve the model in `folder`. `defaults` are keyword arguments of its `rewrite`."""
    token = os.environ.get(TOKEN_VARIABLE, "").strip() or None
    if token and not (token.isascii() and token.isprintable()):
        raise TstError(f"{TOKEN_VARIABLE} must be printable ASCII, since it travels in a header.")
    with _bind(host, port, token) as listener:
        model = load(folder, device=device)
        if defaults["to"] is None and len(model.targets) == 1:
            defaults = defaults | {"to": model.targets[0]}
        # Its notes of what was left alone would come with every batch.
        logging.getLogger("tst.api.requests").setLevel(logging.ERROR)
        # This checks the options, and loads or reaches a chat model before any client waits for it.
        tried: dict[str, Any] = defaults | {"to": defaults["to"] or model.targets[0]}
        model.rewrite(["This is the first text."], **tried)

        address, port = listener.getsockname()[:2]
        shown = f"[{address}]" if ":" in address else address
        # Or a web page could reach this machine by pointing a name of its own at it.
        own_names = ["localhost", "127.0.0.1", "[::1]", shown, host]
        app = make_app(model, defaults, own_names if _is_loopback(address) else ["*"], token)
        quiet: dict[str, Any] = {"log_level": "error", "access_log": False}
        server = uvicorn.Server(
            uvicorn.Config(app, ws="none", limit_concurrency=MOST_CONNECTIONS, **quiet)
        )
        # uvicorn raises the signal again when it has finished, which would count as a failure.
        signal.signal(signal.SIGTERM, server.handle_exit)
        _log.info("Serving %s at http://%s:%d/", folder, shown, port)
        server.run([listener])


def _bind(host: str, port: int, token: str | None) -> socket.socket:
    """It comes before the model loads, so that a mistake is told at once."""
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        if not (token or _is_loopback(str(address[0]))):
            raise TstError(
                f"Other machines could reach {host}. Put a secret in {TOKEN_VARIABLE}, which they "
                "must then send, or leave out --host."
            )
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise TstError(f"Cannot listen on {host}, port {port}: {cause}.") from error
    # Connections inherit this. Without it, an answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _is_loopback(address: str) -> bool:
    return ip_address(address).is_loopback
