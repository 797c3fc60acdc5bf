import re

import pytest

from tst.report.table import markdown_table
from tst.storage.files import read_json
from tst.storage.source_code import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", ["README.md", "docs/results.md"])
def test_the_headline_table_is_the_committed_one(page):
    table = markdown_table(read_json(ROOT / "metrics/yelp-small/summary.json"))
    assert table in (ROOT / page).read_text()
