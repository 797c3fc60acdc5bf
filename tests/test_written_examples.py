"""The sets of example pairs that come with `prompted`."""

import re
from collections import defaultdict
from difflib import SequenceMatcher
from itertools import pairwise

import pytest

from tst.corpus.catalog import dataset_names, find_dataset
from tst.corpus.download import fetch_files
from tst.corpus.upstream import read_test
from tst.methods.prompted.briefs import brief_for, written_name, written_sets
from tst.methods.prompted.judging import _questioning
from tst.text.faults import find_fault

NAMED = ["positive", "negative", "formal", "casual", "civil", "polite", "simple"]


def words(text):
    return tuple(re.findall(r"[a-z]+", re.sub(r" ?(n?)['’]", r"\1", text.lower())))


def test_each_named_style_and_each_of_the_catalogs_targets_has_a_set():
    assert [written_name(style.title()) for style in NAMED] == NAMED
    for dataset in map(find_dataset, dataset_names()):
        for test in dataset.test:
            assert written_name(test.target, dataset.train) == test.target


def test_a_common_word_means_a_catalog_style_only_beside_its_other_half():
    assert written_name("original", ["original", "edited"]) is None


@pytest.mark.parametrize("name", written_sets())
def test_a_set_is_pairs_that_would_pass_as_replies(name):
    examples = written_sets()[name].brief.examples
    assert len(examples) >= 6 and {len(pair) for pair in examples} == {2}
    # One political example swaps the parties, which a reply may not do.
    faults = {tuple(pair): find_fault(*pair, {"democrats", "republicans"}) for pair in examples}
    assert {pair: fault for pair, fault in faults.items() if fault} == {}


@pytest.mark.filterwarnings("ignore:.*has 2 sheets")
def test_no_example_resembles_a_test_sentence_or_a_reference(mirror, tmp_path):
    """Alike is three quarters of the words in order, or seven in a row."""
    shown = [pair for one in written_sets().values() for pair in one.brief.examples]
    shown += [pair[:2] for pair in brief_for("any", None).examples]
    shown += [[text for text, _ in _questioning("positive")[0]]]
    by_bigram = defaultdict(set)
    for text in {text for texts in shown for text in texts}:
        for bigram in pairwise(words(text)):
            by_bigram[bigram].add((text, words(text)))

    hits, tested, compared = set(), {}, 0
    for name in dataset_names():
        dataset = find_dataset(name)
        tested.setdefault(repr(dataset.test), (name, dataset))
    for name, dataset in tested.values():
        fetch_files(dataset, dataset.test_files, tmp_path)
        for line in {words(x) for lines in read_test(tmp_path, dataset).texts for x in lines}:
            compared += 1
            for text, own in {
                one for bigram in pairwise(line) for one in by_bigram.get(bigram, ())
            }:
                shared = sum(word in line for word in own)
                if shared >= 7 or 2 * shared >= 0.75 * (len(own) + len(line)):
                    matcher = SequenceMatcher(None, own, line, False)
                    if matcher.ratio() >= 0.75 or matcher.find_longest_match().size >= 7:
                        # The test sentence is not shown, so that no one writes round it.
                        hits.add((name, text))
    assert hits == set() and compared > 10_000
