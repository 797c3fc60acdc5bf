"""`tst serve`, on servers that these tests start on loopback."""

import json
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPResponse
from urllib.parse import urlsplit

import pytest
import requests

import tst as library
from tests import toy
from tests.command import tst
from tests.serving import Swapper, serving
from tests.waiting import wait_until

JSON = {"Content-Type": "application/json"}


def post(url, texts, to="bad", headers=None, **options):
    body = {"texts": texts, "to": to, **options}
    return requests.post(f"{url}/rewrite", json=body, headers=headers, timeout=120)


def texts_of(response):
    return [one["text"] for one in response.json()["rewrites"]]


def waiting(url):
    return requests.get(f"{url}/health").json()["waiting"]


def begin_post(url, length, body):
    """Returns a connection on which a request has been sent, whole or not."""
    connection = socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=60)
    head = "POST /rewrite HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
    connection.sendall(f"{head}Content-Length: {length}\r\n\r\n{body}".encode())
    return connection


@contextmanager
def held():
    """A server whose model is busy with a first request until the block sets it free."""
    model = Swapper()
    model.may_go_on.clear()
    with serving(model) as url, ThreadPoolExecutor(20) as pool:
        pool.submit(post, url, ["first"])
        wait_until(lambda: model.batches)
        try:
            yield model, url, pool
        finally:
            model.may_go_on.set()


@pytest.fixture(scope="module")
def real(own_model):
    model = library.load(own_model[0])
    with serving(model) as url:
        yield model, url


def test_clients_together_get_what_the_library_gives_each_alone(real):
    model, url = real
    texts = [*toy.CORPUS["angry"][:13], "", "Zoë's <b>tea</b> is vile!\r\n😡", "\x00"]
    with ThreadPoolExecutor(16) as pool:
        answers = list(pool.map(lambda text: post(url, [text], "Happy"), texts))
    alone = [model.rewrite(text, "happy")[0] for text in texts]
    found = [answer.json()["rewrites"][0] for answer in answers]
    assert [(one["text"], one["status"]) for one in found] == [(x.text, x.status) for x in alone]
    assert sum(one["status"] == "rewritten" for one in found) > 6
    assert post(url, [], "happy").json() == {"rewrites": []}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('{"texts": ["a"]}', 'Name a style under "to": angry, calm, happy'),
        ('{"texts": ["a"], "to": "hapy"}', "unknown style 'hapy'"),
        ('{"texts": ["a"], "to": "happy", "from": "sad"}', "unknown style 'sad'"),
        ('{"texts": "a", "to": "happy"}', "texts: Input should be a valid list"),
        ('{"texts": ["a", null], "to": "happy"}', "texts.1: Input should be a valid string"),
        ('{"texts": ["\\ud800"], "to": "happy"}', "texts.0: Input should be a valid string"),
        ('{"texts": [], "to": "happy", "\\ud800": 1}', "valid string"),
        ('{"texts": [], "to": "happy", "strenght": 1}', "strenght: Extra inputs"),
        ('{"texts": [], "to": "happy", "strength": NaN}', "between 0 and 1, not nan"),
        ('{"texts": [], "to": "happy", "strength": "1"}', "strength: Input should be a valid"),
        ('{"texts": [NaN], "to": "happy"}', "texts.0"),
        ('{"texts": [], "to": "happy", "alternatives": 11}', "1 to 10 alternatives"),
        ('{"texts": [], "to": "happy", "min_quality": 1e999}', "between 0 and 1"),
        ('{"texts": [], "to": "happy", "keep": [" "]}', "a word or a phrase"),
        ('{"texts": [], "to": "happy", "attributes": "x"}', "Only g-gst"),
        (json.dumps({"texts": ["a"] * 257, "to": "happy"}), "at most 256 items"),
        (json.dumps({"texts": ["a" * 20_001], "to": "happy"}), "at most 20000 characters"),
        ('{"texts": [', "JSON"),
        ("[]", "body: Input should be"),
        ("", "body: Field required"),
        ("[" * 100_000, "parsing the body"),
        (b"\xff\xfe\xfa", "parsing the body"),
    ],
    ids=lambda value: repr(value[:50]),
)
def test_a_mistake_gets_its_cause(real, body, cause):
    answer = requests.post(f"{real[1]}/rewrite", data=body, headers=JSON)
    assert answer.status_code in (400, 422)
    assert cause.lower() in answer.json()["detail"].lower()


def test_a_large_body_is_refused_before_it_has_arrived(real):
    with begin_post(real[1], 10**10, "{") as connection:
        assert connection.recv(100).startswith(b"HTTP/1.1 413")
    unannounced = iter([b" " * 100_000] * 3)
    assert requests.post(f"{real[1]}/rewrite", data=unannounced, headers=JSON).status_code == 413


def test_a_body_that_stalls_is_given_up(real, monkeypatch):
    monkeypatch.setattr("tst.serve.app.BODY_SECONDS", 0.05)
    with begin_post(real[1], 100, "{") as connection:
        assert connection.recv(100).startswith(b"HTTP/1.1 408")


def test_what_a_page_on_another_site_could_send_is_refused(real):
    url, body = real[1], '{"texts": ["a"], "to": "happy"}'
    for headers in ({"Content-Type": "text/plain"}, {}):
        assert requests.post(f"{url}/rewrite", data=body, headers=headers).status_code == 415


def test_the_openapi_page_describes_the_routes(real):
    schema = requests.get(f"{real[1]}/openapi.json").json()
    assert list(schema["paths"]) == ["/rewrite", "/health"]
    assert "min_quality" in schema["components"]["schemas"]["Asked"]["properties"]
    assert "/openapi.json" in requests.get(f"{real[1]}/docs").text


def test_requests_that_wait_together_share_a_batch_if_their_options_agree():
    with held() as (model, url, pool):
        asked = [([f"bad {n}", "tea"], 0.5) for n in range(5)] + [(["bad odd"], 0.9)]
        answers = [pool.submit(post, url, texts, strength=x) for texts, x in asked]
        wait_until(lambda: waiting(url) == 11)
        model.may_go_on.set()
        found = [texts_of(answer.result()) for answer in answers]
    assert found == [[f"good {n}", "tea"] for n in range(5)] + [["good odd"]]
    assert sorted(map(len, model.batches)) == [1, 1, 10]


@pytest.mark.parametrize(
    ("texts", "accepted"), [(["a"] * 256, 8), (["a" * 20_000] * 12, 2)], ids=["many", "long"]
)
def test_a_full_queue_answers_503_and_then_recovers(texts, accepted):
    with held() as (model, url, pool):
        answers = [pool.submit(post, url, texts) for _ in range(accepted)]
        wait_until(lambda: waiting(url) == accepted * len(texts))
        refused = post(url, texts)
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
        model.may_go_on.set()
        assert [answer.result().status_code for answer in answers] == [200] * accepted
        assert post(url, texts).status_code == 200
    assert max(map(len, model.batches)) <= 256


def test_no_work_is_done_for_a_client_that_has_left():
    with held() as (model, url, _):
        body = '{"texts": ["left"], "to": "bad"}'
        with begin_post(url, len(body), body):
            wait_until(lambda: waiting(url) == 1)
        waiting(url)
        model.may_go_on.set()
        post(url, ["stayed"])
    assert model.batches == [["first"], ["stayed"]]


def test_a_fault_fails_one_request_and_logs_no_text(logged):
    with held() as (model, url, pool):
        answers = [pool.submit(post, url, [text]) for text in ("bad tea", "crash on a secret")]
        wait_until(lambda: waiting(url) == 2)
        model.may_go_on.set()
        sound, crashed = (answer.result() for answer in answers)
        offline = post(url, ["offline"])
    assert (texts_of(sound), crashed.status_code) == (["good tea"], 500)
    assert (offline.status_code, offline.json()["detail"][:15]) == (503, "The chat server")
    assert "ValueError" in logged.text and "secret" not in logged.text


def test_a_chat_server_that_is_down_fails_a_whole_batch_at_once():
    with held() as (model, url, pool):
        answers = [pool.submit(post, url, ["offline"]) for _ in range(3)]
        wait_until(lambda: waiting(url) == 3)
        model.may_go_on.set()
        assert [answer.result().status_code for answer in answers] == [503] * 3
    assert len(model.batches) == 2


def test_a_null_source_clears_the_servers():
    model = Swapper()
    with serving(model, source="good") as url:
        post(url, ["a"])
        post(url, ["a"], source=None)
    assert [one["source"] for one in model.options] == ["good", None]


def test_a_request_overrules_the_servers_options_but_adds_to_its_terms():
    model = Swapper()
    with serving(model, to="bad", strength=0.7, keep=["Acme"], protect=False) as url:
        post(url, ["a"], to=None, keep=["Zed"], strength=0, source="other")
    expected = {"to": "bad", "strength": 0, "keep": ["Acme", "Zed"], "protect": False}
    assert model.options[0].items() >= (expected | {"source": "other"}).items()


@pytest.mark.parametrize(
    ("header", "status"),
    [("Bearer open", 200), ("bearer open", 200), ("Bearer öpen", 401), ("open", 401), ("", 401)],
)
def test_a_token_must_be_sent(header, status):
    with serving(Swapper(), "open") as url:
        assert post(url, ["a"], headers={"Authorization": header}).status_code == status
        assert requests.get(f"{url}/health").status_code == 200


@pytest.mark.parametrize("token", ["", "  "])
def test_it_will_not_listen_beyond_loopback_without_a_token(monkeypatch, token):
    monkeypatch.setenv("TST_SERVE_TOKEN", token)
    outcome = tst("serve no-model --host 0.0.0.0 --port 0")
    assert outcome.status == 1 and "TST_SERVE_TOKEN" in outcome.error


def test_a_taken_port_and_a_wrong_option_are_told_at_the_start(real, own_model):
    port = urlsplit(real[1]).port
    assert f"port {port}: Address already in use." in tst(f"serve m --port {port}").error
    assert "nknown style 'sad'" in tst(f"serve {own_model[0]} --port 0 --to sad").error


def test_the_command_checks_the_host_logs_no_text_and_finishes_its_work_on_sigterm(own_model):
    command = [sys.executable, "-m", "tst", "serve", own_model[0], "--port", "0", "--device", "cpu"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline().decode())[0]
            for host, status in [("localhost:1", 200), ("[::1]", 200), ("rebound.invalid", 400)]:
                assert post(url, ["vile"], "happy", {"Host": host}).status_code == status
            texts = [" ".join(toy.CORPUS["angry"][:8])] * 64
            body = json.dumps({"texts": texts, "to": "happy"})
            with begin_post(url, len(body), body[:-1]) as connection:
                # By this answer, the server has read the start of the request above.
                assert waiting(url) == 0
                server.send_signal(signal.SIGTERM)
                connection.sendall(b"}")
                answer = HTTPResponse(connection)
                answer.begin()
                assert len(json.load(answer)["rewrites"]) == 64
            assert server.wait(60) == 0
            assert server.stdout.read() == b""
        finally:
            server.kill()
