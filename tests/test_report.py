import csv
import io
import json
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tst.corpus.benchmark import Direction
from tst.evaluation.results import Results
from tst.evaluation.rewrites import Rewrites
from tst.report.page import best_cells, deleted_words, mark_changes, render_page
from tst.report.plots import plot_tradeoff
from tst.report.tables import as_csv, as_latex, as_markdown, markdown_table


@pytest.fixture
def results():
    results = Results()
    results.update({"copy": {"accuracy": 3.0}, "=a_b|": {"accuracy": 81.26, "self_bleu": 40.0}})
    results.intervals = {"copy": {"accuracy": [2.0, 4.2]}}
    results.intervals["=a_b|"] = {"accuracy": [79.0, 83.0], "self_bleu": [39.0, 42.0]}
    results.significance = {"against": "copy", "p_values": {"=a_b|": {"accuracy": 0.001}}}
    results.signature = {"test": "abc"}
    return results


def test_each_format_has_the_scores_intervals_and_significance(results):
    assert as_markdown(results).splitlines()[2:4] == [
        "| copy | 3.0 ±1.1 |  |",
        r"| =a_b\| | 81.3 ±2.0† | 40.0 ±1.5 |",
    ]
    row = r"{=a\_b\textbar{}} & 81.3 $\pm$ 2.0$^\dagger$ & 40.0 $\pm$ 1.5 \\"
    assert {row, "% test: abc", r"\begin{tabular}{lrr}"} < set(as_latex(results).splitlines())
    copy, ours = csv.DictReader(io.StringIO(as_csv(results)))
    assert (copy["accuracy_high"], copy["accuracy_p"], copy["self_bleu"]) == ("4.2", "", "")
    assert (ours["system"], ours["accuracy"], ours["accuracy_p"]) == ("'=a_b|", "81.26", "0.001")


@pytest.mark.parametrize(
    "name", ["<i>p_q_*r*", "_a_ __b__", "[a](b) `c`", "a\\|b\\", "~~a~~ &amp; <http://a.b>"]
)
def test_a_name_stays_text_in_markdown(name):
    results = Results()
    results[name] = {"self_bleu": 1.0}
    results.significance["against"] = name
    for text in (as_markdown(results), markdown_table(results)):
        blocks = MarkdownIt().enable(["table", "strikethrough"]).parse(text)
        spans = [span for block in blocks for span in block.children or ()]
        assert {span.type for span in spans} == {"text"}
        assert [span.content for span in spans[:4]] == ["system", "self_bleu", name, "1.0"]
        assert text.startswith("| system | self_bleu |")
    results.significance["against"] = "b-gst_2 (mean)"
    assert "from b-gst_2 (mean) at p < 0.05" in as_markdown(results)


def test_table_and_plot_show_the_scores():
    summary = {"a": {"accuracy": 81.26, "self_bleu": 40}, "b": {"accuracy": 3, "self_bleu": 99}}
    assert markdown_table(summary | {"c": {"self_bleu": 1}}).splitlines()[2:] == [
        "| a | 81.3 | 40.0 |",
        "| b | 3.0 | 99.0 |",
        "| c |  | 1.0 |",
    ]
    results = Results()
    results.update(summary)
    results.intervals = {"a": {"accuracy": [79, 83], "self_bleu": [38, 41]}}
    axes = plot_tradeoff(results, "toy").axes[0]
    assert [one.get_offsets().tolist() for one in axes.collections] == [[[40, 81.26]], [[99, 3]]]
    bars = [line.get_xydata().tolist() for line in axes.lines[:2]]
    assert bars == [[[38, 81.26], [41, 81.26]], [[40, 79], [40, 83]]]
    assert 25 < axes.get_xlim()[0] < 38


def test_no_label_hides_another_even_where_points_coincide():
    results = Results()
    results.update({f"published/system-{n}": {"accuracy": 80, "self_bleu": 50} for n in range(8)})
    results.update(a={"accuracy": 3, "self_bleu": 99}, b={"accuracy": 99, "self_bleu": 9})
    labels = [one for one in plot_tradeoff(results, "toy").axes[0].texts if one.get_text()]
    boxes = [label.get_window_extent() for label in labels]
    assert [box.count_overlaps(boxes) for box in boxes] == [1] * 10


@pytest.mark.parametrize(
    ("output", "pieces"),
    [
        ("I didn't like it.", ["I didn't like it."]),
        ("i did n ' t like it .", ["i did n ' t like it ."]),
        ("i really do like it !", ["i ", "really do", " like it ", "!", ""]),
        ("i did like it .", ["i did ", "", "like it ."]),
    ],
)
def test_changed_words_are_marked_and_spacing_is_no_change(output, pieces):
    assert mark_changes("i did n't like it .", output) == pieces


@pytest.mark.parametrize(
    ("output", "deleted"),
    [
        ("I didn't like it.", []),
        ("i did like it .", ["n't"]),
        ("i really do like it !", ["did n't", "."]),
        ("oh i did n't", ["", "like it ."]),
        ("", ["i did n't like it ."]),
    ],
)
def test_each_change_names_the_words_that_it_deleted(output, deleted):
    assert deleted_words("i did n't like it .", output) == deleted


def test_the_best_of_each_column_is_among_the_systems():
    table = {
        "copy": [100, 5, 20, 100],
        "a": [60.02, 40, 90, 1],
        "b": [59.98, 50, 70, 2],
        "human": [70, 80, 30, 0],
        "a (sd)": [1, 1, 1, 1],
    }
    results, metrics = Results(), ["self_bleu", "joint", "perplexity", "unchanged"]
    results.update({name: dict(zip(metrics, row, strict=True)) for name, row in table.items()})
    tied = {("a", "self_bleu"), ("b", "self_bleu")}
    assert best_cells(results) == tied | {("b", "joint"), ("b", "perplexity")}
    del results["b"]
    assert best_cells(results) == {("copy", "self_bleu"), ("a", "joint"), ("copy", "perplexity")}


def test_the_page_has_daggers_unless_the_test_is_against_copy(results):
    rows = {"copy": [Rewrites(Direction("a", "b", ["x"], []), ["x"])]}
    page = render_page("toy", results, rows, plots=[])
    assert "†" not in page
    assert '<td data-value="81.26" class="best">' in page
    assert as_markdown(results).count("†") == 2
    results.significance["against"] = "other"
    assert render_page("toy", results, rows, plots=[]).count("†") == 2


@given(st.text(alphabet="an' t.é\n"), st.text(alphabet="an' t.é\n"))
def test_marking_loses_nothing(source, output):
    assert "".join(mark_changes(source, output)) == output


def test_text_stays_text_in_a_page_that_needs_no_other_file(results):
    text = '</script><script>alert("x")</script><!-- <img src=x onerror=alert(1)>'
    direction = Direction("<b>", "<i>", [text], [])
    rows = {name: [Rewrites(direction, [text])] for name in ("copy", text)}
    results[text] = {"accuracy": 1.0}
    tags, data = [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = lambda part: data.append(part) if tags[-1:] == [DATA_TAG] else None
    parser.feed(render_page(text, results, rows, plots=[]))
    names = [tag for tag, _ in tags]
    assert (names.count("script"), {"img", "b", "i", "link"} & set(names)) == (2, set())
    assert not [attributes for _, attributes in tags if "src" in attributes]
    assert json.loads("".join(data))["sentences"][0]["rewrites"] == [[text]]


DATA_TAG = ("script", {"id": "data", "type": "application/json"})
