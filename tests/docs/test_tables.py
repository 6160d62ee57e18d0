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


def test_each_of_ordos_figures_in_the_readme_names_its_run():
    rows = re.findall(r"(?m)^\|.*\| \d+\.\d.*", (ROOT / "README.md").read_text(encoding="utf-8"))
    assert rows
    for row in rows:
        assert "<!--" in row or row.startswith("| Published")
