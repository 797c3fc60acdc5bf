import pandas as pd
import pytest
from scipy.stats import pearsonr

from tests import toy
from tst.analysis.outputs import count_lengths, count_shifts, read_frame, take_examples, write_frame
from tst.analysis.projections import find_telling_words
from tst.analysis.settings import ProbeSettings
from tst.analysis.sweep import dev_directions
from tst.corpus.benchmark import Direction
from tst.errors import TstError
from tst.evaluation.rewrites import Rewrites
from tst.report.tables import markdown_examples


def system(sources, outputs):
    return {"ours": [Rewrites(Direction("a", "b", sources, []), outputs)]}


def test_shifts_are_output_minus_input():
    # VADER gives `good` 0.44 and `bad` -0.54.
    rows = system(["bad", "bad", "good", "soup"], ["good", "good", "soup", "tea"])
    shifts = count_shifts(rows)
    assert dict(zip(shifts["shift"], shifts["sentences"], strict=True)) == {-0.4: 1, 0: 1, 1: 2}


def test_lengths_count_tokens_however_they_are_spaced():
    counts, summary = count_lengths(
        system(["a", "a b", "a b", "ca n't ."], ["", "a", "b", "Can't."])
    )
    pairs = counts[["input", "output", "sentences"]].to_numpy().tolist()
    assert pairs == [[1, 0, 1], [2, 1, 2], [3, 3, 1]]
    expected = pearsonr([1, 2, 2, 3], [0, 1, 1, 3]).statistic
    assert summary["correlation"].item() == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(("count", "lines"), [(500, [1, 101, 201, 301, 401]), (2, [1, 2])])
def test_examples_stand_at_fixed_lines(count, lines):
    numbers = [str(line) for line in range(1, count + 1)]
    examples = take_examples(system(numbers, [f"{line} | _num_" for line in numbers]))
    assert examples[examples["name"] == "source"]["text"].tolist() == list(map(str, lines))
    table = "line 1\n\n| source | 1 |\n|---|---|\n| ours | 1 \\| \\_num\\_ |\n"
    assert table in markdown_examples(examples, "title")


def test_telling_words_come_from_the_counts():
    train = {style: [line.split() for line in lines] for style, lines in toy.CORPUS.items()}
    words = sorted({word for line in toy.LINES for word in line.split()})
    expected = {word: style for style, group in toy.ADJECTIVES.items() for word in group}
    assert find_telling_words(words, train) == expected


def test_plot_data_keeps_texts_that_look_like_values(tmp_path):
    texts = ["null", "NA", "0", "", 'a, "b"']
    write_frame(tmp_path / "f.csv", pd.DataFrame({"text": texts, "x": range(5)}))
    assert read_frame(tmp_path / "f.csv", "text")["text"].tolist() == texts


def test_a_dev_set_without_long_sentences_is_refused(artefacts):
    with pytest.raises(TstError, match="No angry dev sentence has 9 words"):
        dev_directions(artefacts["tokens"], ProbeSettings(sentences_per_style=5, min_words=9), 0)
