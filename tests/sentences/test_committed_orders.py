"""The committed orders have, by SciPy, the scores that the manual gives them."""

import re
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import kendalltau

ROOT = Path(__file__).parents[2]
ROWS = {
    "nips-test.txt": (377, "`large`, reranked"),
    "nips-arxiv-test.txt": (377, "The same, with outside data: 3,999 arXiv abstracts"),
    "nips-cpu-test.txt": (377, "`cpu`"),
    "nips-stack-test.txt": (377, "STaCK"),
    "nips-stack-gpu-test.txt": (377, "STaCK, with 6 layers tuned, on the GPU"),
    "nips-btsort-test.txt": (377, "B-TSort"),
    "nips-btsort-gpu-test.txt": (377, "B-TSort, for two epochs, on the GPU"),
    "roc-test.txt": (9816, "The same, reranked"),
    "roc-small-test.txt": (9816, "`cpu`, on 9,000 stories"),
}


@pytest.mark.parametrize("name", ROWS)
def test_the_documented_tau_and_pmr_are_those_of_the_orders(name):
    count, label = ROWS[name]
    lines = (ROOT / "predictions" / name).read_text().splitlines()
    orders = [tuple(map(int, line.split())) for line in lines]
    assert len(orders) == count
    assert all(sorted(order) == list(range(len(order))) for order in orders)
    taus = {order: kendalltau(order, sorted(order)).statistic for order in set(orders)}
    tau = np.mean([taus[order] for order in orders])
    pmr = 100 * np.mean([list(order) == sorted(order) for order in orders])

    page = re.sub(r"\*| <!--.*?-->", "", (ROOT / "docs/results-sentences.md").read_text("utf-8"))
    rows = re.findall(rf"^\| {label} \| \S+ \| (\S+) \[.*?\] \| (\S+) \|", page, re.MULTILINE)
    assert (f"{tau:.3f}", f"{pmr:.1f}") in rows
