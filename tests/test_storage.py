import subprocess
import sys

import pytest

from tst.errors import TstError
from tst.storage.digests import digest_folder
from tst.storage.files import atomic_file, read_json, read_lines, write_json
from tst.storage.model_folder import Manifest, read_model, write_model

MANIFEST = Manifest("kind", ["a", "b"], {"steps": 3}, "abc", {"dev_loss": 0.5})


@pytest.fixture
def model(tmp_path):
    with write_model(tmp_path / "model", MANIFEST) as folder:
        (folder / "weights.txt").write_text("123456")
    return tmp_path / "model"


def test_a_moved_model_opens(model, tmp_path):
    assert read_model(model.rename(tmp_path / "moved"), "kind") == MANIFEST


def test_a_failed_write_leaves_the_earlier_model_whole(model, tmp_path):
    with pytest.raises(KeyboardInterrupt), write_model(model, Manifest("new", [])) as folder:
        (folder / "weights.txt").write_text("7")
        raise KeyboardInterrupt
    assert read_model(model) == MANIFEST
    assert list(tmp_path.iterdir()) == [model]


def test_a_failed_write_leaves_the_earlier_file_whole(tmp_path):
    (tmp_path / "f").write_text("old")
    with pytest.raises(TstError, match="No space left"), atomic_file(tmp_path / "f") as partial:
        partial.write_text("ne")
        raise OSError(28, "No space left on device")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_model_that_a_killed_writer_had_set_aside_comes_back(model, tmp_path):
    ended = subprocess.Popen([sys.executable, "-c", ""])
    ended.wait()
    model.rename(tmp_path / f".model.{ended.pid}.earlier")
    (tmp_path / f".model.{ended.pid}.partial").mkdir()
    (tmp_path / ".model.notes").write_text("mine")
    with pytest.raises(KeyboardInterrupt), write_model(model, Manifest("new", [])):
        raise KeyboardInterrupt
    assert read_model(model) == MANIFEST
    assert {path.name for path in tmp_path.iterdir()} == {"model", ".model.notes"}


@pytest.mark.parametrize("name", ["thesis.txt", "model.json"])
def test_someone_elses_folder_is_neither_read_nor_replaced(tmp_path, name):
    (tmp_path / name).write_text("{}")
    with pytest.raises(TstError, match="not a model folder"):
        read_model(tmp_path)
    with pytest.raises(TstError, match="not a model folder"), write_model(tmp_path, MANIFEST):
        pass
    assert (tmp_path / name).read_text() == "{}"


def test_a_truncated_file_is_named(model):
    (model / "weights.txt").write_text("123")
    with pytest.raises(TstError, match=r"weights\.txt is missing or damaged"):
        read_model(model)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 99}, "format 99.*Upgrade"),
        ({"files": 3}, "damaged"),
        ({"styles": None}, "damaged at styles"),
        ({"settings": None}, "damaged at settings"),
        ({"files": {"../x": ""}}, "outside the folder"),
        ({"kind": "other"}, "holds a other model"),
    ],
)
def test_an_unusable_manifest_is_explained(model, change, message):
    write_json(model / "model.json", read_json(model / "model.json") | change)
    with pytest.raises(TstError, match=message):
        read_model(model, "kind")


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        ("", []),
        ("\n", [""]),
        ("a\n\nb", ["a", "", "b"]),
        ("\ufeffa\r\n\r\n", ["a", ""]),
        ("a\u2028b\x0cc\n", ["a\u2028b\x0cc"]),
    ],
)
def test_lines_keep_their_places(tmp_path, content, lines):
    (tmp_path / "f").write_bytes(content.encode())
    assert read_lines(tmp_path / "f") == lines


def test_a_users_file_inside_a_model_is_not_lost(model):
    (model / "notes.txt").write_text("mine")
    with (
        pytest.raises(TstError, match=r"notes\.txt .* would be lost"),
        write_model(model, MANIFEST),
    ):
        pass
    assert (model / "notes.txt").read_text() == "mine"


def test_a_file_managers_litter_is_no_part_of_a_model(model):
    before = digest_folder(model)
    (model / ".DS_Store").write_text("view")
    assert digest_folder(model) == before
    with write_model(model, Manifest("new", [])):
        pass
    assert read_model(model).kind == "new"
