"""The catalog's real corpora and published outputs, and each trap in their files."""

import io
import re
import tarfile
import zipfile

import pytest
from sacrebleu import corpus_bleu

from tst.api.sentence_sets import CatalogSet
from tst.corpus.catalog import CorpusFile, dataset_names, find_dataset
from tst.corpus.download import copy_supplied
from tst.corpus.leaks import match_key, match_keys
from tst.corpus.repair import remove_label_word, repair
from tst.corpus.upstream import divide_dataset, read_aligned
from tst.errors import TstError
from tst.evaluation.forms import split_form
from tst.evaluation.outputs import misaligned_ranges
from tst.storage.files import read_lines, write_lines
from tst.text.tokens import words_of

# Our name for a system, where the folder of published outputs has another.
RENAMED = {"style-transformer": "style-transformer-multi", "ale": "ale-cui", "tsst": "tsst-dense"}
GENDER_FILES = [f"{g}_only.{split}.en" for g in ("female", "male") for split in ("train", "dev")]


def test_the_catalog():
    assert dataset_names() == [
        *("amazon", "amazon-small", "captions", "demo", "detox", "gender", "gender-small"),
        *("political", "political-small", "shakespeare", "yelp", "yelp-small"),
    ]
    private = {name for name in dataset_names() if find_dataset(name).private}
    assert private == {"political", "political-small", "gender", "gender-small", "shakespeare"}


@pytest.mark.parametrize(
    ("line", "repaired"),
    [
        ("i don &apos;t , it &apos;s &quot; so &quot;", "i do n't , it 's \" so \""),
        ("don & apos ; t , i & apos ; m", "do n't , i 'm"),
        ("ca n ' t &#91; 1 &#93; &amp; at&t &copy", "ca n't [ 1 ] & at&t &copy"),
        ("an ' tis", "an ' tis"),
    ],
)
def test_repair(line, repaired):
    assert repair(line) == repaired


def test_a_label_word_goes_only_where_the_file_is_labelled():
    assert remove_label_word(["left a", "left left b"], "left") == ["a", "left b"]
    assert remove_label_word(["left a", "b", "c"], "left") == ["left a", "b", "c"]


def test_pairs_are_joined_on_their_source(tmp_path):
    file = CorpusFile(path="f", column=1, source_column=0)
    write_lines(tmp_path / "f", ["c  c \tC\t0", "a\tA\t0"])
    assert read_aligned(tmp_path, file, ["a", "b", "c c"]) == ["A", "", "C"]
    with pytest.raises(TstError, match="1 sources that are not in the test set"):
        read_aligned(tmp_path, file, ["a"])


def test_outputs_are_joined_on_a_separate_file_of_sources(tmp_path):
    file = CorpusFile(path="outputs", source_file=CorpusFile(path="sources"))
    write_lines(tmp_path / "outputs", ["C", "A"])
    write_lines(tmp_path / "sources", ["c  c", "a"])
    assert read_aligned(tmp_path, file, ["a", "b", "c c"]) == ["A", "", "C"]
    write_lines(tmp_path / "outputs", ["C"])
    with pytest.raises(TstError, match="outputs has 1 lines for 2 sentences"):
        read_aligned(tmp_path, file, ["a", "c c"])


@pytest.mark.parametrize("dataset", ["yelp", "yelp-small", "amazon", "amazon-small"])
def test_chatgpts_outputs_stand_beside_their_own_sources(mirror, dataset):
    def shared(sources, outputs):
        pairs = zip(sources, outputs, strict=True)
        return [len(set(split_form(a).split()) & set(split_form(b).split())) for a, b in pairs]

    for one in CatalogSet(dataset).read(["published/chatgpt"])["published/chatgpt"]:
        sources, outputs = one.direction.sentences, one.outputs
        assert all(outputs)
        assert misaligned_ranges(sources, outputs) == []
        own, next_line = shared(sources, outputs), shared(sources, outputs[1:] + outputs[:1])
        assert sum(a > b for a, b in zip(own, next_line, strict=True)) > 0.9 * len(sources)


@pytest.mark.parametrize("dataset", ["yelp", "amazon", "captions"])
def test_published_rows_equal_the_independently_aligned_ones(mirror, published, dataset):
    test = CatalogSet(dataset)
    # The folder has no copy of ChatGPT's outputs, which have their own test.
    rows = test.read([name for name in test.published if name != "published/chatgpt"])
    assert len(rows) >= 9
    sources = [line for one in test.benchmark.directions for line in one.sentences]
    for name, rewrites in rows.items():
        system = name.removeprefix("published/")
        for one, own_first in zip(rewrites, (sources, sources[len(sources) // 2 :]), strict=True):
            path = one.direction.output_file(published / dataset, RENAMED.get(system, system))
            assert one.outputs == [" ".join(line.split()) for line in read_lines(path)], name
            assert misaligned_ranges(own_first, one.outputs) == [], name
    raw = "human-0" if dataset == "captions" else "human-raw"
    for one in test.benchmark.directions if dataset != "yelp" else ():
        theirs = read_lines(one.output_file(published / dataset, raw))
        assert list(map(split_form, one.references[0])) == list(map(split_form, theirs))


@pytest.mark.parametrize(
    ("dataset", "train", "dev"),
    [
        ("captions", {"humorous": 6, "romantic": 6}, 200),
        ("amazon-small", {"negative": 53, "positive": 28}, 1000),
        ("gender-small", {"female": 93, "male": 95}, 1000),
        ("political-small", {"democrat": 27, "republican": 27}, 2000),
    ],
)
def test_splits_have_their_known_sizes_and_no_leak_or_debris(mirror, dataset, train, dev):
    test = CatalogSet(dataset)
    splits = test.splits()
    assert {style: round(len(x) / 1000) for style, x in splits["train"].items()} == train
    assert [len(x) for x in splits["dev"].values()] == pytest.approx([dev, dev], rel=0.05)
    groups = [*splits["train"].values(), *splits["dev"].values()]
    assert not match_keys(groups) & match_keys(test.benchmark.texts)
    for lines in (*groups, *test.benchmark.texts):
        assert not [line for line in lines if re.search(r"& ?(apos|quot)|\r|\t|  | $", line)]
        assert sum(line.startswith(("democratic ", "republican ")) for line in lines) < 30


def test_captions_styles_are_the_right_way_round(mirror):
    test = CatalogSet("captions")
    references = {one.target: one.references[0] for one in test.benchmark.directions}
    for by_style in (references, *test.splits().values()):
        love = {style: sum(" love" in line for line in lines) for style, lines in by_style.items()}
        assert love["romantic"] > 2 * love["humorous"]


def bleu(outputs, references):
    forms = [list(map(split_form, lines)) for lines in (outputs, references)]
    return corpus_bleu(forms[0], forms[1:], tokenize="none", force=True).score


def test_copying_scores_its_known_bleu_on_the_paired_datasets(mirror):
    (detox,) = CatalogSet("detox").benchmark.directions
    assert (detox.name, len(detox.sentences)) == ("toxic-to-civil", 500)
    assert bleu(detox.sentences, detox.references[0]) == pytest.approx(44.8, abs=0.05)
    there, back = CatalogSet("shakespeare").benchmark.directions
    assert (there.references, back.references) == ([back.sentences], [there.sentences])
    # The known figure is on the files' own tokens.
    own = corpus_bleu(
        there.sentences, there.references, lowercase=True, tokenize="none", force=True
    )
    assert own.score == pytest.approx(21, abs=0.2)


@pytest.mark.parametrize(("dataset", "systems"), [("detox", 4), ("shakespeare", 5)])
def test_rewrites_of_pairs_are_nearest_to_their_own_sources(mirror, dataset, systems):
    test = CatalogSet(dataset)
    rows = test.read(test.published)
    assert len(rows) == systems
    for name, rewrites in rows.items():
        for one in rewrites:
            sources, outputs = one.direction.sentences, one.outputs
            assert all(outputs) and misaligned_ranges(sources, outputs) == [], name
            # With the directions swapped, the references would be nearer. ChatGPT's modern English
            # is the one output that is nearer to them anyway.
            if (name, one.direction.target) != ("published/chatgpt", "modern"):
                assert bleu(outputs, sources) > bleu(outputs, one.direction.references[0]), name


@pytest.mark.parametrize(
    ("dataset", "read", "lines"),
    [("detox", 19_743, [5400, 500]), ("shakespeare", 18_395 + 1218, [17_300, 1180])],
)
def test_paired_datasets_have_their_sizes_and_no_leak_or_artefact(mirror, dataset, read, lines):
    test = CatalogSet(dataset)
    texts = test.splits()
    division = divide_dataset(test.dataset, test.raw)
    assert sum(one["read"] for one in division.counts["pairs"].values()) == read
    held_out = match_keys(test.benchmark.texts)
    for split, size in zip(("dev", "train"), lines[::-1], strict=True):
        assert [len(x) for x in texts[split].values()] == pytest.approx([size, size], rel=0.02)
        keys = match_keys(pair.values() for pair in division.pairs[split])
        assert match_keys(texts[split].values()) <= keys and not keys & held_out
        held_out |= keys
    for artefact in (r"n '?t\b", r"\w$", r"[?!] ?\.$", "’"):
        for group in texts["train"].values():
            assert sum(bool(re.search(artefact, line)) for line in group) < 0.005 * len(group)
    if dataset == "detox":
        for split, pairs in division.pairs.items():
            toxic, civil = (match_keys([texts[split][style]]) for style in ("toxic", "civil"))
            given = [x for x in pairs if match_key(x["toxic"]) in toxic]
            assert not match_keys([(x["civil"] for x in given)]) & civil


def test_number_placeholders_are_single_tokens():
    assert words_of("_num_ num_num num_extend") == ["_num_", "num_num", "num_extend"]


def supply(form, folder, files):
    path = folder / f"corpus.{form}"
    if form == "folder":
        for name, content in files.items():
            write_lines(path / name, content.splitlines())
    elif form == "zip":
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)
    else:
        with tarfile.open(path, "w:gz") as archive:
            for name, content in files.items():
                member = tarfile.TarInfo(name)
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content.encode()))
    return str(path)


@pytest.mark.parametrize("form", ["folder", "zip", "tgz"])
def test_gender_comes_from_the_users_archive(mirror, tmp_path, monkeypatch, form):
    files = {
        f"deep/{name}": f"{name.split('_')[0]} don &apos;t {name.replace('_', ' ')}\n"
        for name in GENDER_FILES
    }
    monkeypatch.setenv("TST_GENDER_DATA", supply(form, tmp_path, files))
    test = CatalogSet("gender")
    assert test.splits()["train"]["male"] == ["do n't male only.train.en"]
    (rewrites,) = test.read(test.published).values()
    assert [len(one.outputs) for one in rewrites] == [500, 500]
    assert not [line for lines in test.benchmark.texts for line in lines if "n ' t" in line]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (None, "Set CORPUS to a folder"),
        ({"other": "x"}, "holds no wanted"),
        ({"a/wanted": "x", "b/wanted": "y"}, "different files named wanted"),
        ("absent", "Cannot read .*No such file"),
        (__file__, "not a whole tar or zip archive"),
    ],
    ids=["unset", "missing", "ambiguous", "absent", "foreign"],
)
def test_a_bad_archive_is_refused(tmp_path, monkeypatch, files, message):
    origin = supply("tgz", tmp_path, files) if isinstance(files, dict) else files
    monkeypatch.setenv("CORPUS", origin or "")
    with pytest.raises(TstError, match=message):
        copy_supplied("CORPUS", "wanted", tmp_path / "out")
    assert not (tmp_path / "out").exists()
