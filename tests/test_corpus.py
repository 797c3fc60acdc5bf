import csv
import os
from pathlib import Path

import pytest

from tst.corpus.benchmark import read_benchmark
from tst.corpus.catalog import CorpusFile, Dataset, DirectionFiles, dataset_names, find_dataset
from tst.corpus.demo.generator import generate_demo, read_patterns
from tst.corpus.leaks import match_keys
from tst.corpus.prepare import prepare_corpus
from tst.corpus.splits import read_split
from tst.corpus.upstream import read_upstream
from tst.errors import TstError
from tst.storage.files import read_json, read_lines, write_lines


def prepare_lines(folder, **files):
    for name, lines in files.items():
        write_lines(folder / name, lines)
    file = {name: CorpusFile(path=name) for name in files}
    dataset = Dataset(
        train={"a": [file["train_a"]], "b": [file["train_b"]]},
        dev={"a": [file["dev_a"]], "b": [file["dev_b"]]},
        test=[
            DirectionFiles(source="a", target="b", sentences=file["test"], references=[file["ref"]])
        ],
    )
    outputs = ("text", "pairs", "held", "traits.json", "counts.json")
    prepare_corpus(folder, dataset, *(folder / name for name in outputs))


FILES = {
    "train_a": ["one", "One!", "in DEV b.", "the reference", "", "...", "two"],
    "train_b": ["do n't  leak", "three"],
    "dev_a": ["dev a", "Don't leak"],
    "dev_b": ["in dev b"],
    "test": ["don't leak .", ""],
    "ref": ["The reference.", "other"],
}


def test_leaks_and_repeats_are_removed_across_styles_and_counted(tmp_path):
    prepare_lines(tmp_path, **FILES)
    assert read_split(tmp_path / "text", "train") == {"a": ["one", "two"], "b": ["three"]}
    assert read_split(tmp_path / "text", "dev") == {"a": ["dev a"], "b": ["in dev b"]}
    assert read_benchmark(tmp_path / "held").directions[0].sentences == FILES["test"]
    counts = read_json(tmp_path / "counts.json")["train"]["a"]
    assert counts == {"read": 7, "wordless": 2, "leaks": 2, "repeats": 1, "kept": 2}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"ref": ["one line"]}, "ref has 1 lines for 2 sentences"),
        ({"train_b": ["dev a"]}, "No b sentence is left in train"),
    ],
)
def test_unusable_files_are_refused(tmp_path, change, message):
    with pytest.raises(TstError, match=message):
        prepare_lines(tmp_path, **FILES | change)
    assert not (tmp_path / "text").exists()


def test_upstream_quirks(tmp_path):
    (tmp_path / "f").write_bytes(b"\xef\xbb\xbfa  b \r\n\r\n" + "café".encode("gbk") + b"\nlast")
    lines = read_upstream(tmp_path, CorpusFile(path="f", fallback_encoding="gbk"))
    assert lines == ["a b", "", "café", "last"]
    with pytest.raises(TstError, match=r"Line 3 .* not UTF-8"):
        read_upstream(tmp_path, CorpusFile(path="f"))


def test_demo_is_large_varied_and_repeatable():
    files = generate_demo()
    assert files == generate_demo()
    train = files["train.negative"] + files["train.positive"]
    assert len(match_keys([train])) == 20_000
    assert len(set(read_patterns())) >= 100
    assert len({word for line in train for word in line.split() if word.isalpha()}) >= 800
    assert not set("{}[]|/") & set("".join(line for lines in files.values() for line in lines))
    held_out = match_keys(lines for name, lines in files.items() if not name.startswith("train"))
    assert not held_out & match_keys([train])
    for style in ("negative", "positive"):
        pairs = zip(files[f"test.{style}"], files[f"reference0.{style}"], strict=True)
        assert all(source != reference for source, reference in pairs)


def test_catalog_agrees_with_the_mirrors_manifest():
    manifest = Path(os.environ.get("TST_MIRROR", ""), "MANIFEST.csv")
    if not manifest.exists():
        pytest.skip("set TST_MIRROR to a folder with a MANIFEST.csv")
    known = {
        f"{row['repository']}/{row['commit']}/{row['path']}": row["git_blob_sha1"]
        for row in csv.DictReader(read_lines(manifest))
    }
    entries = map(find_dataset, dataset_names())
    groups = [group for entry in entries for group in (entry.files, *entry.published.values())]
    files = [file for group in groups for file in group if file.commit]
    files += [file.source_file for file in files if file.source_file]
    assert files
    assert [file.blob_sha1 for file in files] == [known[file.location] for file in files]


def test_yelp_small_has_its_known_size(yelp_small):
    assert round(sum(map(len, read_split(yelp_small / "text", "train").values())), -3) == 164_000


def test_yelp_test_set_lines_up_with_the_published_one(yelp_small, published):
    for direction in read_benchmark(yelp_small / "test").directions:
        assert direction.sentences == read_lines(direction.output_file(published / "yelp", "copy"))
        assert len(direction.references) == 4
        for number, lines in enumerate(direction.references):
            theirs = read_lines(direction.output_file(published / "yelp", f"human-{number}"))
            assert all(
                ours.split() == line.split()
                for ours, line in zip(lines, theirs, strict=True)
                if line.isascii()
            )


def test_vowel_marks_tell_lines_apart_and_their_encoding_does_not():
    assert len(match_keys([["कि", "का", "zoë", "Zoe\u0308"]])) == 3
