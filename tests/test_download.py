import socket
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tst.corpus.catalog import CorpusFile, Dataset
from tst.corpus.download import ATTEMPTS, blob_sha1, download, download_dataset
from tst.errors import TstError

CONTENT = b"hello\n"
FILE = CorpusFile(
    repository="owner/repo",
    commit="abc",
    path="data/train.0",
    blob_sha1="ce013625030ba8dba906f756967f9e9ca394464a",
)
GOOD = (200, CONTENT, len(CONTENT))


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def server(monkeypatch):
    """Gives `server.replies` in turn, and then repeats the last."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            loopback.paths.append(self.path)
            status, body, length = loopback.replies[: len(loopback.paths)][-1]
            self.send_response(status)
            self.send_header("Content-Length", str(length))
            self.send_header("Retry-After", loopback.retry_after)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as loopback:
        loopback.paths, loopback.retry_after = [], "soon"
        threading.Thread(target=loopback.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("TST_MIRROR", f"http://127.0.0.1:{loopback.server_port}/base/")
        yield loopback
        loopback.shutdown()


def test_checksum_is_gits():
    content = "zoë\r\n\0".encode()
    git = subprocess.check_output(["git", "hash-object", "--stdin"], input=content)
    assert blob_sha1(content) == git.decode().strip()


def test_passing_faults_are_retried(server, tmp_path):
    server.replies = [(503, b"", 0), (200, b"hel", 6), GOOD]
    download(FILE, tmp_path / "file", first_wait_seconds=0)
    assert (tmp_path / "file").read_bytes() == CONTENT
    assert server.paths == ["/base/owner/repo/abc/data/train.0"] * 3


@pytest.mark.parametrize(
    ("reply", "cause", "requests"),
    [
        ((404, b"", 0), "HTTP 404", 1),
        ((200, b"wrong\n", 6), "checksum", ATTEMPTS),
        ((200, b"hel", 6), "connection failed", ATTEMPTS),
    ],
)
def test_a_failure_names_the_file_and_leaves_nothing(server, tmp_path, reply, cause, requests):
    server.replies = [reply]
    with pytest.raises(TstError, match=rf"data/train\.0.*{cause}.*TST_MIRROR"):
        download(FILE, tmp_path / "file", first_wait_seconds=0)
    assert len(server.paths) == requests
    assert list(tmp_path.iterdir()) == []


def test_no_network(monkeypatch, tmp_path):
    with socket.socket() as never_listening:
        never_listening.bind(("127.0.0.1", 0))
        monkeypatch.setenv("TST_MIRROR", f"http://127.0.0.1:{never_listening.getsockname()[1]}")
        with pytest.raises(TstError, match=r"data/train\.0.*connection failed.*TST_MIRROR"):
            download(FILE, tmp_path / "file", first_wait_seconds=0)
    assert list(tmp_path.iterdir()) == []


def test_a_late_failure_leaves_no_dataset_and_loses_no_file(server, tmp_path):
    server.replies = [GOOD, (404, b"", 0)]
    second = FILE.model_copy(update={"path": "data/dev.0"})
    dataset = Dataset(train={"a": [FILE]}, dev={"a": [second]}, test=[])
    with pytest.raises(TstError, match=r"data/dev\.0"):
        download_dataset(dataset, tmp_path / "x")
    assert not (tmp_path / "x").exists()

    server.replies = [GOOD]
    download_dataset(dataset, tmp_path / "x")
    assert [path.rpartition("/")[2] for path in server.paths] == ["train.0", "dev.0", "dev.0"]
    assert [path.name for path in tmp_path.iterdir()] == ["x"]
    assert (tmp_path / "x" / FILE.location).read_bytes() == CONTENT


def test_a_wait_that_the_server_asks_for_is_kept_or_refused(server, tmp_path, monkeypatch):
    monkeypatch.setattr("time.sleep", (waits := []).append)
    server.replies, server.retry_after = [(429, b"", 0), GOOD, (503, b"", 0)], "7"
    download(FILE, tmp_path / "file", first_wait_seconds=0)
    server.retry_after = "3600"
    with pytest.raises(TstError, match="asks for a wait of 3600 s"):
        download(FILE, tmp_path / "file", first_wait_seconds=0)
    assert waits == [7]


def test_a_folder_mirror_is_verified_too(monkeypatch, tmp_path):
    monkeypatch.setenv("TST_MIRROR", str(tmp_path))
    with pytest.raises(TstError, match="no such file"):
        download(FILE, tmp_path / "file")
    original = tmp_path / "owner/repo/abc/data/train.0"
    original.parent.mkdir(parents=True)
    original.write_bytes(b"hello\r\n")
    with pytest.raises(TstError, match="checksum"):
        download(FILE, tmp_path / "file")
    original.write_bytes(CONTENT)
    download(FILE, tmp_path / "file")
    assert (tmp_path / "file").read_bytes() == CONTENT
