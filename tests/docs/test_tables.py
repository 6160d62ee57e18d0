"""The manual's results are the committed scores."""

import re

import pytest

from benchmarks.tables import PAGES, ROOT, written


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_a_pages_tables_have_the_committed_scores(path):
    page = path.read_text(encoding="utf-8")
    assert written(page) == page


def test_a_stale_figure_is_renewed_and_the_rest_is_left():
    table = "| Model | PMR | Published PMR |\n|---|---|---|\n| Ours <!-- roc-test --> | {} | 1 |\n"
    orders = [x.split() for x in (ROOT / "predictions/roc-test.txt").read_text().splitlines()]
    pmr = 100 * sum(order == sorted(order, key=int) for order in orders) / len(orders)
    assert written(table.format(0)) == table.format(f"{pmr:.1f}")


def test_every_file_of_scores_is_shown():
    pages = "".join(path.read_text(encoding="utf-8") for path in PAGES)
    named = set(re.findall(r"(?m)^\|.*<!-- ([\w-]+)[: ]", pages))
    assert named == {path.stem for path in (ROOT / "predictions/scores").iterdir()}


def test_the_readmes_figures_are_in_the_manuals_tables():
    def figures(page):
        return re.findall(r"\d+\.\d+", "".join(re.findall(r"(?m)^\|.*", page)))

    known = [float(x) for path in PAGES for x in figures(path.read_text(encoding="utf-8"))]
    headlines = figures((ROOT / "README.md").read_text(encoding="utf-8"))
    assert headlines
    for each in headlines:
        assert float(each) in {round(x, len(each.partition(".")[2])) for x in known}
