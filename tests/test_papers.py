import csv

import pytest

from benchmarks.papers import cui_table, sudhakar_table
from tst.storage.files import read_lines


def answers(published, table, dataset):
    rows = csv.DictReader(read_lines(published / "paper_tables.csv"))
    found = [row for row in rows if row["table"].startswith(table) and row["dataset"] == dataset]
    assert len(found) >= 6
    return found


@pytest.mark.parametrize("dataset", ["yelp", "amazon", "captions"])
def test_sudhakars_table_with_and_without_its_slips(published, mirror, dataset):
    table = sudhakar_table(published, dataset)
    for row in answers(published, "sudhakar", dataset):
        scores, metric = table[row["system"]], row["metric"]
        found = [scores[metric], scores[f"{metric}_repaired"]]
        expected = [float(row["recomputed"]), float(row["repaired"])]
        assert found == pytest.approx(expected, abs=0.02), row


def test_cuis_table(published, mirror):
    table = cui_table(published)
    for row in answers(published, "cui", "yelp"):
        # The authors' older lexicon judges one sentence in 1,000 otherwise.
        slack = 0.11 if row["metric"] == "accuracy" else 0.01
        expected = pytest.approx(float(row["recomputed"]), abs=slack)
        assert table[row["system"]][row["metric"]] == expected, row
