"""A chat server on loopback that replies, or goes wrong, as a test tells it to."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# Faults: close the connection unanswered, or stay silent until the mock is shut down.
DROP, HANG = object(), object()


@dataclass
class Response:
    """`body` is sent as JSON, unless it is bytes."""

    status: int = 200
    body: object = b""
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    path: str
    headers: dict
    body: dict | None


def completion(content, finish_reason="stop", **fields):
    message = {"role": "assistant", "content": content, **fields}
    return Response(body={"choices": [{"message": message, "finish_reason": finish_reason}]})


def failure(status, message="It went wrong.", headers=None):
    return Response(status, {"error": {"message": message}}, headers or {})


def echo(messages):
    return messages[-1]["content"]


def in_turn(*outcomes):
    """Gives each of `outcomes` once, and then repeats the last."""
    rest = iter(outcomes)
    return lambda _: next(rest, outcomes[-1])


@contextmanager
def mock_chat(respond=echo, models=("mock",)):
    """Yields a server with its `url`, and the `requests` that it has had.

    `respond` takes a request's messages, and returns a text, a `Response`, `DROP` or `HANG`.
    `models` holds the names that the server lists, or is a `Response`.
    """
    closing = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(Request(self.path, dict(self.headers), None))
            if isinstance(models, Response):
                self.send(models)
            else:
                self.send(Response(body={"data": [{"id": name} for name in models]}))

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.requests.append(Request(self.path, dict(self.headers), body))
            outcome = respond(body["messages"])
            if outcome is HANG:
                closing.wait()
            elif outcome is not DROP:
                self.send(completion(outcome) if isinstance(outcome, str) else outcome)

        def send(self, response):
            body = response.body
            content = body if isinstance(body, bytes) else json.dumps(body).encode()
            with suppress(ConnectionError):
                self.send_response(response.status)
                for name, value in {"Content-Length": len(content), **response.headers}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(content)

        def log_message(self, *_):
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

    with Server(("127.0.0.1", 0), Handler) as server:
        server.url, server.requests = f"http://127.0.0.1:{server.server_port}", []
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield server
        finally:
            closing.set()
            server.shutdown()
