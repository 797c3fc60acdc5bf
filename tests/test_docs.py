import re

import pytest

from tests import plugin
from tst.corpus.catalog import dataset_names
from tst.storage.digests import ROOT
from tst.storage.files import read_json
from tst.survey.good_column import read_readings, scores_with_good

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(), re.MULTILINE)
            assert anchor in [
                heading.lower().replace(" ", "-").replace("`", "") for heading in headings
            ]


@pytest.mark.parametrize("page", ["README.md", "docs/results.md"])
def test_a_table_headed_by_a_dataset_holds_its_committed_scores(page):
    tables = re.findall(r"(?:^\|.*\n)+", (ROOT / page).read_text(), re.MULTILINE)
    checked = []
    for table in tables:
        (dataset, *metrics), _, *rows = (
            [cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()
        )
        if dataset in dataset_names():
            checked.append(dataset)
            summary = read_json(ROOT / "metrics" / dataset / "summary.json")
            summary = scores_with_good(summary, read_readings(ROOT / "metrics" / dataset, summary))
            for system, *cells in rows:
                scores = summary[system]
                assert cells == [f"{scores[m]:.1f}" if m in scores else "" for m in metrics]
    assert "yelp-small" in checked


def test_the_worked_example_is_the_plugin_that_the_tests_run():
    page = (ROOT / "docs/adding-a-method.md").read_text()
    assert f"```python\n{(plugin.EXAMPLE / 'tst_sign_off.py').read_text()}```" in page
    entry_point = re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1]
    assert entry_point in (plugin.EXAMPLE / "pyproject.toml").read_text()
