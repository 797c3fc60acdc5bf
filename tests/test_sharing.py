"""A model as others get it: its card, its id on the hub, and its manners in their program."""

import json
import os
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from huggingface_hub import ModelCard
from markdown_it import MarkdownIt

import tst as library
from tests.global_state import changed_state
from tst.errors import TstError
from tst.methods.card import write_card
from tst.methods.paired.declaration import Choosing
from tst.storage.files import read_json, write_json
from tst.storage.model_folder import Manifest, check_replaceable

COMMIT = "1" * 40


@pytest.fixture
def folder(own_model, tmp_path):
    return shutil.copytree(own_model[0], tmp_path / "shared")


def test_the_card_gives_the_styles_the_scores_and_no_local_path(folder, bert):
    card, model = ModelCard.load(folder / "README.md"), library.load(folder)
    assert "text-style-transfer" in card.data.tags
    assert "styles: angry, calm, happy" in card.text
    assert f"accuracy: {model.scores['accuracy']:.4g}" in card.text
    assert f"    {Path(bert).name}: see its own terms" in card.text
    assert str(bert) not in card.text


def test_the_card_names_the_teachers_terms_and_keeps_styles_as_text(tmp_path):
    write_json(tmp_path / "trained/model.json", {"settings": {"model": "facebook/bart-base"}})
    details = {"teaching": {"teacher": "HuggingFaceTB/SmolLM2-1.7B-Instruct"}}
    manifest = Manifest("distilled", ["a\n# b", "<script>*c*"], details=details)
    choosing = Choosing(sure=0.5, beams=1, style_weight=1, faithfulness_weight=1)
    write_card(tmp_path, manifest, choosing)
    page = MarkdownIt().render(ModelCard.load(tmp_path / "README.md").text)
    assert "facebook/bart-base: Apache 2.0\nHuggingFaceTB/SmolLM2-1.7B-Instruct: Apache" in page
    assert "styles: a # b, &lt;script&gt;*c*" in page and "<script>" not in page


def test_an_edited_card_neither_breaks_the_model_nor_gets_lost(folder):
    check_replaceable(folder)
    (folder / "README.md").write_text("Mine.")
    assert library.load(folder).method == "style-transformer"
    with pytest.raises(TstError, match=r"README\.md was edited"):
        check_replaceable(folder)
    (folder / "README.md").unlink()
    assert library.load(folder).method == "style-transformer"


@contextmanager
def hub_of(folder):
    """A hub on loopback that has `folder` as me/model. Yields its address and the files it sent."""
    files = {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*.*")}
    sent = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            path = unquote(urlsplit(self.path).path)
            name = path.partition("/resolve/")[2].partition("/")[2]
            if "me/model" not in path:
                return self.send_error(404)
            if name:
                body = files[name]
                sent.extend([name] * (self.command == "GET"))
            elif "/tree/" in path:
                entries = [
                    {"type": "file", "path": x, "size": len(y), "oid": sha256(y).hexdigest()[:40]}
                    for x, y in files.items()
                ]
                body = json.dumps(entries).encode()
            else:
                siblings = [{"rfilename": one} for one in files]
                body = json.dumps({"id": "me/model", "sha": COMMIT, "siblings": siblings}).encode()
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("ETag", sha256(body).hexdigest()[:40])
            self.send_header("X-Repo-Commit", COMMIT)
            self.end_headers()
            self.wfile.write(body * (self.command == "GET"))

        do_HEAD = do_GET  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", sent
        finally:
            server.shutdown()


def transfer_from(hub, name, place, **variables):
    variables |= {"HF_ENDPOINT": hub, "HF_HOME": str(place / "hf"), "HF_HUB_DISABLE_TELEMETRY": "1"}
    kept = {key: value for key, value in os.environ.items() if not key.startswith("HF_")}
    command = [sys.executable, "-m", "tst", "transfer", name, "--to", "happy"]
    given = {"input": "My tea is vile.\n", "cwd": place, "env": kept | variables}
    return subprocess.run(command, capture_output=True, text=True, **given)


def test_a_model_on_the_hub_rewrites_as_its_folder_does(folder, tmp_path):
    expected = library.load(folder).transfer("My tea is vile.", "happy")
    (folder / "stray.bin").write_text("not the model's")
    with hub_of(folder) as (hub, sent):
        assert transfer_from(hub, "me/model", tmp_path).stdout == f"{expected}\n"
        again = transfer_from(hub, "me/model", tmp_path, HF_HUB_OFFLINE="1")
        assert (again.stdout, "Downloading" in again.stderr) == (f"{expected}\n", False)
        assert "me/other is no folder here" in transfer_from(hub, "me/other", tmp_path).stderr
        # A slip in a path is not sent anywhere.
        assert "not a model folder" in transfer_from(hub, "shared/typo", tmp_path).stderr
    assert "stray.bin" not in sent and sent.count("model.json") == 1


def test_a_shared_model_may_not_send_text_to_its_authors_server(folder, tmp_path):
    manifest = read_json(folder / "model.json")
    with hub_of(folder) as (other_server, _):
        manifest["settings"]["transfer"]["url"] = other_server
        write_json(folder / "model.json", manifest)
        with hub_of(folder) as (hub, sent):
            refusal = transfer_from(hub, "me/model", tmp_path).stderr
    assert f"would send your text, and your key, to {other_server}" in refusal
    assert sent == ["model.json"]


def test_loading_and_rewriting_change_no_global_state(own_model):
    assert changed_state(own_model[0]) == "[]"
