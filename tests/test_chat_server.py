import logging
import signal
import socket
import subprocess
import sys
import threading
import time
import traceback
from email.utils import formatdate

import pytest

from tests.chat_mock import DROP, HANG, Response, completion, echo, failure, in_turn, mock_chat
from tests.waiting import wait_until
from tst.chat import transport
from tst.chat.interface import SIZEABLE_CALL
from tst.chat.server import THINKING_TOKENS, ServerChat
from tst.chat.transport import ATTEMPTS, check_url
from tst.errors import TstError

START = [{"role": "system", "content": "Rewrite."}]
KEY = "sk-Zq81/xWv07+PlmT3e9RbUy"
MANY = [f"text {number}" for number in range(SIZEABLE_CALL)]


@pytest.fixture(autouse=True)
def no_key_and_no_back_off(monkeypatch):
    monkeypatch.delenv("TST_API_KEY", raising=False)
    monkeypatch.setattr(transport, "FIRST_WAIT_SECONDS", 0)


@pytest.fixture
def no_proxy(monkeypatch):
    for name in ("http_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


def ask(mock, questions=("hello",), **options):
    return ServerChat(mock.url, "mock", **options).reply(START, questions)


def warnings(caplog):
    return [record.getMessage() for record in caplog.records if record.levelname == "WARNING"]


@pytest.mark.parametrize(
    ("typed", "base"),
    [
        ("", "/v1"),
        ("/", "/v1"),
        ("/v1", "/v1"),
        ("/v1/ ", "/v1"),
        ("/v1/chat/completions", "/v1"),
        ("/v1beta/openai/", "/v1beta/openai"),
        ("/chat/completions", ""),
    ],
)
def test_urls_as_people_type_them(typed, base):
    with mock_chat() as mock:
        assert ServerChat(check_url(mock.url + typed), None).reply(START, ["hi"]) == ["hi"]
    assert [one.path for one in mock.requests] == [f"{base}/models", f"{base}/chat/completions"]


@pytest.mark.parametrize(
    ("url", "reason"),
    [
        ("", "http or https"),
        ("127.0.0.1:8080", "http or https"),
        ("file:///secret", "http or https"),
        ("http://", "with a host"),
        ("http://127.0.0.1:secret", "with a host"),
        ("http://[secret", "with a host"),
        ("http://secret..invalid", "with a host"),
        ("http://127.0.0.1/v1 secret", "with a host"),
        ("http://me:secret@127.0.0.1", "TST_API_KEY"),
        ("http://me:1/secret@127.0.0.1", "TST_API_KEY"),
        ("http://127.0.0.1/v1?key=secret", "TST_API_KEY"),
    ],
)
def test_a_bad_url_is_refused_and_not_repeated(url, reason):
    with pytest.raises(ValueError, match=reason) as raised:
        check_url(url)
    assert "secret" not in str(raised.value)
    assert raised.value.__context__ is None


def test_what_a_request_holds():
    with mock_chat() as mock:
        ask(mock, ["Zoë", "word " * 200], concurrency=1)
    short, long = (request.body for request in mock.requests)
    messages = [*START, {"role": "user", "content": "Zoë"}]
    assert short == {"model": "mock", "messages": messages, "temperature": 0, "max_tokens": 66}
    assert long["max_tokens"] == 564


def test_nothing_is_sent_until_there_is_a_question():
    with mock_chat() as mock:
        chat = ServerChat(mock.url, None)
        assert chat.reply(START, []) == chat.choose(START, [], ["yes", "no"]) == []
        assert ServerChat(mock.url, "named").model == "named"
    assert not mock.requests


def test_the_only_model_is_looked_up_once():
    with mock_chat(models=["only"]) as mock:
        chat = ServerChat(mock.url, None)
        chat.reply(START, ["a", "b"])
        assert chat.model == "only"
    assert [one.body and one.body["model"] for one in mock.requests] == [None, "only", "only"]


@pytest.mark.parametrize(
    ("models", "cause"),
    [
        ([], "no models"),
        (Response(body={"data": None}), "no models"),
        ("abcdefg", r"7 models \(a, b, c, d, e, \.\.\.\)"),
        (failure(404), "HTTP 404"),
        (failure(400), "HTTP 400"),
        (Response(body=["a"]), "JSON"),
    ],
)
def test_an_unclear_model_must_be_named(models, cause):
    with mock_chat(models=models) as mock, pytest.raises(TstError, match=f"{cause}.*--llm"):
        ServerChat(mock.url, None).reply(START, ["hello"])


def test_requests_overlap_up_to_the_bound_and_replies_keep_their_order():
    together, running, counts = threading.Barrier(3), set(), []

    def respond(messages):
        number = int(echo(messages))
        running.add(number)
        together.wait(60)
        time.sleep(0.01 * (2 - number % 3))
        counts.append(len(running))
        running.remove(number)
        return str(number)

    questions = [str(number) for number in range(9)]
    with mock_chat(respond) as mock:
        assert ask(mock, questions, concurrency=3) == questions
    assert max(counts) == 3


PARTS = [{"type": "thinking"}, {"type": "text", "text": "Good "}, {"type": "text", "text": "day"}]


@pytest.mark.parametrize(
    ("outcome", "reply"),
    [
        (" Good day\n", "Good day"),
        (completion(PARTS), "Good day"),
        ("\n<think>Hm,\nso.</think>\n\nGood day", "Good day"),
        ("Type <think>this</think>", "Type <think>this</think>"),
        ("<think>Hm", ""),
        ("", ""),
        ("and on " * 100, ""),
        (completion(None), ""),
        (completion("Good", "length"), ""),
        (completion("Good", "content_filter"), ""),
        (Response(body={"choices": [{"finish_reason": "content_filter"}]}), ""),
        (completion("No.", refusal="I cannot."), ""),
        (failure(400, "This model's maximum context length is 4096 tokens."), ""),
        (failure(400, "'max_completion_tokens' is too large for the context length."), ""),
        (failure(400, "request (9000 tokens) exceeds the available context size"), ""),
        (Response(400, {"error": {"message": "Filtered.", "code": "content_filter"}}), ""),
        (failure(413), ""),
    ],
)
def test_a_reply_is_read_without_harm_to_the_next(outcome, reply):
    with mock_chat(in_turn(outcome, "next")) as mock:
        assert ask(mock, ["a", "b"], concurrency=1) == [reply, "next"]


@pytest.mark.parametrize(
    ("outcome", "answers", "row"),
    [
        ("informal", ["formal", "informal"], [0, 1]),
        (' **"FORMAL."**', ["Formal", "informal"], [1, 0]),
        ("The text is formal.", ["formal", "informal"], [1, 0]),
        (completion("Yes, since there is no", "length"), ["yes", "no"], [1, 0]),
        ("<think>yes?</think>no", ["yes", "no"], [0, 1]),
        ("Non-toxic", ["toxic", "non-toxic"], [0, 1]),
        ("It is not toxic.", ["toxic", "civil"], [0.5, 0.5]),
        ("It isn't toxic but civil.", ["toxic", "civil"], [0, 1]),
        ("formal or informal", ["formal", "informal"], [0.5, 0.5]),
        ("Nothing", ["yes", "no", "maybe", "never"], [0.25] * 4),
        (completion("No.", refusal="No."), ["yes", "no"], [0.5, 0.5]),
    ],
)
def test_choices(outcome, answers, row):
    with mock_chat(in_turn(outcome)) as mock:
        assert ServerChat(mock.url, "mock").choose(START, ["hello"], answers) == [row]


def test_parameters_that_a_model_rejects_are_changed_for_good():
    limit = failure(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
    temperature = failure(400, "'temperature' does not support 0 with this model.")
    with mock_chat(in_turn(limit, temperature, "fine")) as mock:
        assert ask(mock, ["a", "b"], concurrency=1) == ["fine", "fine"]
    assert len(mock.requests) == 4
    assert mock.requests[-1].body.keys() == {"model", "messages", "max_completion_tokens"}
    assert mock.requests[-1].body["max_completion_tokens"] > THINKING_TOKENS


def test_a_rejection_that_no_change_mends_is_an_error():
    rejection = in_turn(failure(400, "Bad temperature or max_completion_tokens."))
    with mock_chat(rejection) as mock, pytest.raises(TstError, match="Bad temperature"):
        ask(mock)
    assert len(mock.requests) == 3


@pytest.mark.parametrize(
    "thinking",
    [
        completion("<think>Let me", "length"),
        completion(None, "length"),
        completion("Good", "length", reasoning_content="Let me see."),
    ],
)
def test_a_model_that_thinks_gets_room_for_it(thinking):
    with mock_chat(in_turn(thinking, "fine")) as mock:
        assert ask(mock, ["a", "b"], concurrency=1) == ["fine", "fine"]
    limits = [request.body["max_tokens"] for request in mock.requests]
    assert limits == [64, 64 + THINKING_TOKENS, 64 + THINKING_TOKENS]


@pytest.mark.parametrize(
    ("outcome", "cause"),
    [
        (completion(None, "length"), "thinking"),
        (completion("Good", "length"), "ran on"),
        (completion(None, refusal="No."), "refused"),
        ("", "wrote nothing"),
    ],
)
def test_one_warning_says_why_all_replies_are_empty(outcome, cause, caplog):
    with mock_chat(in_turn(outcome)) as mock:
        chat = ServerChat(mock.url, "mock")
        chat.reply(START, MANY[1:])
        assert not warnings(caplog)
        chat.reply(START, MANY)
        chat.reply(START, MANY)
    (warning,) = warnings(caplog)
    assert cause in warning


def test_no_warning_while_some_reply_is_usable(caplog):
    with mock_chat(in_turn("fine", "")) as mock:
        ask(mock, MANY)
    assert not warnings(caplog)


@pytest.mark.parametrize(
    "fault",
    [
        failure(408),
        failure(429, headers={"Retry-After": "soon"}),
        failure(500),
        failure(503, headers={"Retry-After": formatdate(0, usegmt=True)}),
        DROP,
        Response(body=b'{"choi', headers={"Content-Length": 100}),
    ],
)
def test_passing_faults_are_retried(fault):
    with mock_chat(in_turn(fault, fault, "fine")) as mock:
        assert ask(mock) == ["fine"]


def test_a_silent_server_times_out():
    with mock_chat(in_turn(HANG)) as mock:
        with pytest.raises(TstError, match=f"{ATTEMPTS} times: it did not answer in time"):
            ask(mock, timeout=0.05)
        wait_until(lambda: len(mock.requests) == ATTEMPTS)


@pytest.mark.parametrize(
    ("fault", "cause", "tries"),
    [
        (failure(500, "Out of memory"), r"HTTP 500 \(Out of memory\)", ATTEMPTS),
        (DROP, "broke off", ATTEMPTS),
        (failure(400, "No system role"), "No system role", 1),
        (failure(401), "HTTP 401. No key was sent: set TST_API_KEY", 1),
        (failure(403), "HTTP 403.*TST_API_KEY", 1),
        (failure(404, "No such model"), "No such model.*--url.*--llm", 1),
        (failure(429, headers={"Retry-After": 3600}), "wait 60 minutes", 1),
        (failure(503, headers={"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}), "asks to wait", 1),
        (Response(body=b"<html>\n\x1b\xff" + b"long " * 999), r"JSON.*\(<html> .{,300}\)", 1),
        (Response(body={"choices": []}), "JSON", 1),
        (Response(body={"choices": [{"text": "hello"}]}), "JSON", 1),
        (completion(7), "JSON", 1),
        (failure(200, "No credit"), "No credit", 1),
        (Response(body=b" " * (transport.MAX_RESPONSE_BYTES + 1)), "far too much", 1),
    ],
)
def test_a_lasting_fault_is_explained_and_ends_the_call(fault, cause, tries):
    with mock_chat(in_turn(fault)) as mock, pytest.raises(TstError, match=cause):
        ask(mock, MANY, concurrency=1)
    assert len(mock.requests) == tries


def test_a_fault_does_not_wait_for_other_requests_or_spoil_the_next_call():
    with mock_chat(in_turn(HANG, failure(404), "fine")) as mock:
        chat = ServerChat(mock.url, "mock", concurrency=2, timeout=3600)
        with pytest.raises(TstError, match="404"):
            chat.reply(START, MANY)
        assert chat.reply(START, ["hello"]) == ["fine"]
    assert len(mock.requests) == 3


def test_a_refused_connection_is_not_retried():
    # Bound but not listening, so the port is ours and refuses.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        chat = ServerChat(f"http://127.0.0.1:{closed.getsockname()[1]}", "mock")
        with pytest.raises(TstError, match=r"^Cannot connect.*refused.*server is running"):
            chat.reply(START, MANY)


def test_retry_after_holds_back_every_worker():
    together, arrivals = threading.Barrier(2), []

    def respond(messages):
        arrivals.append(time.monotonic())
        if len(arrivals) <= 2:
            if together.wait(60):
                return failure(429, headers={"Retry-After": "0.5"})
            wait_until(lambda: chat._server._resume_at)
        return echo(messages)

    with mock_chat(respond) as mock:
        chat = ServerChat(mock.url, "mock", concurrency=2)
        assert chat.reply(START, MANY) == MANY
    assert min(arrivals[2:]) >= arrivals[1] + 0.5


def test_ctrl_c_ends_the_process_while_requests_hang():
    script = (
        "import signal, sys; from tst.chat.server import ServerChat;"
        "assert 'torch' not in sys.modules;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        "ServerChat(sys.argv[1], 'mock', timeout=3600).reply([], ['hello'] * 20)"
    )
    with mock_chat(in_turn(HANG)) as mock:
        process = subprocess.Popen([sys.executable, "-c", script, mock.url])
        try:
            wait_until(lambda: len(mock.requests) == 4 or process.poll() is not None)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == -signal.SIGINT
        finally:
            process.kill()
    assert len(mock.requests) == 4


def test_the_key_comes_from_its_own_variable_at_each_request(monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("default login me password other\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("OPENAI_API_KEY", "other")
    with mock_chat() as mock:
        chat = ServerChat(mock.url, "mock")
        chat.reply(START, ["a"])
        monkeypatch.setenv("TST_API_KEY", f"{KEY}\r\n")
        chat.reply(START, ["b"])
    assert [one.headers.get("Authorization") for one in mock.requests] == [None, f"Bearer {KEY}"]
    assert KEY not in repr([chat, vars(chat), vars(chat._server)])


@pytest.mark.parametrize(
    ("key", "fault"),
    [
        *[(KEY, failure(status, f"Bad key {KEY}.")) for status in (200, 400, 401, 403, 429, 500)],
        (KEY, failure(403, f"Bad key {KEY[:8]}***{KEY[-4:]}.")),
        (KEY, failure(404, "x " * 145 + KEY)),
        (KEY, Response(404, KEY.replace("/", r"\/").encode())),
        (KEY, Response(307, headers={"Location": f"/{KEY}"})),
        (f"{KEY}\nmore", "unsent"),
        (f"{KEY}’", "unsent"),
    ],
)
def test_no_error_or_log_shows_the_key(key, fault, monkeypatch, caplog):
    monkeypatch.setenv("TST_API_KEY", key)
    caplog.set_level(logging.DEBUG)
    with mock_chat(in_turn(fault)) as mock, pytest.raises(TstError) as raised:
        ask(mock)
    shown = "".join(traceback.format_exception(raised.value)) + caplog.text
    assert KEY[3:7] not in shown
    assert KEY[-4:] not in shown


def test_a_rejection_is_told_for_one_text_and_shows_no_key_or_text(monkeypatch, caplog):
    monkeypatch.setenv("TST_API_KEY", KEY)
    with mock_chat(in_turn(failure(400, f"The content filter of {KEY} hates hello."))) as mock:
        ask(mock)
    (warning,) = warnings(caplog)
    assert "(content filter)" in warning and KEY not in warning and "hello" not in warning


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect_is_not_followed(status):
    with mock_chat() as other:
        redirect = in_turn(Response(status, headers={"Location": other.url}))
        with mock_chat(redirect) as mock, pytest.raises(TstError, match=f"to {other.url}"):
            ask(mock)
    assert not other.requests


@pytest.mark.parametrize("variable", ["http_proxy", "ALL_PROXY"])
@pytest.mark.parametrize(("is_loopback", "reply"), [(True, "direct"), (False, "proxied")])
def test_only_other_hosts_go_through_a_proxy(variable, is_loopback, reply, monkeypatch, no_proxy):
    if not is_loopback:
        monkeypatch.setattr(transport, "_is_loopback", lambda _: False)
    with mock_chat(in_turn("direct")) as mock, mock_chat(in_turn("proxied")) as proxy:
        monkeypatch.setenv(variable, proxy.url)
        assert ask(mock) == [reply]


@pytest.mark.parametrize(
    ("key", "is_loopback", "count"), [(KEY, False, 1), (KEY, True, 0), ("", False, 0)]
)
def test_a_key_in_the_clear_warns_once(key, is_loopback, count, monkeypatch, no_proxy, caplog):
    monkeypatch.setenv("TST_API_KEY", key)
    monkeypatch.setattr(transport, "_is_loopback", lambda _: is_loopback)
    with mock_chat() as mock:
        ask(mock, MANY)
    assert ["unencrypted" in warning for warning in warnings(caplog)] == [True] * count


def test_which_hosts_are_loopback():
    assert all(
        map(transport._is_loopback, ["localhost", "127.0.0.1", "127.1.2.3", "::1", "0.0.0.0"])
    )
    assert not any(map(transport._is_loopback, ["localhost.invalid", "127.invalid", "192.0.2.1"]))
