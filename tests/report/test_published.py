"""Each published row is a row of the paper's own table."""

import re
from pathlib import Path

import pytest

from ordo.report import published

PAPERS = Path(__file__).parents[3] / "shared" / "papers"

pytestmark = pytest.mark.skipif(not PAPERS.is_dir(), reason="the papers' text is not here")

THEIR_NAMES = {
    "STaCK, no commonsense": "STaCK w/o CSK Nodes, Edges",
    "STaCK, one relation": "same CSK Edges: $r_p = r_f$",
    "NeurIPS": "NeuRIPS",
    "EKI-BART": "EKI-BARTDout",
}


def their_table(paper, number):
    """The cells of the tab-separated lines above a caption."""
    text = (PAPERS / paper).read_text(encoding="utf-8")
    block = text[: text.index(f"\n\nTable {number}:")].rsplit("\n\n", 1)[1]
    return [re.sub("</?i>", "", line).split("\t") for line in block.splitlines()]


def name(ours):
    return THEIR_NAMES.get(ours, ours)


def test_the_corpus_sizes_are_stacks_table_1():
    theirs = {row[0]: row[4:] for row in their_table("stack.txt", 1)[1:]}
    ours = {
        corpus: [str(sizes[split]) for split in ("train", "valid", "test")]
        for corpus, sizes in published.CORPORA.items()
    }
    assert ours == theirs


@pytest.mark.parametrize("corpus", published.CORPORA)
def test_tau_and_pmr_are_stacks_table_2(corpus):
    header, _, *rows = their_table("stack.txt", 2)
    column = header.index(corpus)
    theirs = {row[0]: {"tau": row[column], "pmr": row[column + 1]} for row in rows}
    assert {name(row.labels[0]): row.figures for row in published.STACK_2[corpus]} == theirs


def test_the_positions_are_stacks_table_3():
    ours = []
    for corpus, rows in published.STACK_3.items():
        figures = {row.labels[0]: row.figures for row in rows}
        systems, metrics = (
            ("STaCK", "STaCK, no commonsense"),
            ["first", "last", "abs", "lcs", "dwin1"],
        )
        ours.append([name(corpus), *(figures[each][x] for each in systems for x in metrics)])
    assert ours == their_table("stack.txt", 3)[2:]


def test_the_long_documents_are_stacks_table_5():
    ours = []
    for corpus, rows in published.STACK_5.items():
        ours.append([name(corpus)])
        ours += ([*x.labels, *map(x.figures.get, ("pmr", "abs", "tau", "lcs"))] for x in rows)
    assert ours == [list(filter(None, row)) for row in their_table("stack.txt", 5)[1:]]


def test_the_generators_are_the_concept_papers_table_1():
    header, *rows = their_table("concept-ordering.txt", 1)
    metrics = [each.lower().replace("-", "").replace("rougel", "rougeL") for each in header[2:]]
    ours = [
        [name(row.labels[0]), *(row.figures.get(metric, "-") for metric in metrics)]
        for row in published.CONCEPTS_1
    ]
    assert ours == [row[1:] for row in rows]
    for row, (strategy, *_) in zip(published.CONCEPTS_1, rows, strict=True):
        if found := re.match("Original|Random|Probabilistic|Example", strategy):
            assert row.labels[1] == found[0].lower()


def test_the_plans_are_the_concept_papers_table_2():
    metrics = ("plan_tau", "bleu4", "rougeL", "meteor", "cider", "spice")
    ours = [[row.labels[0], *map(row.figures.get, metrics)] for row in published.CONCEPTS_2]
    assert ours == their_table("concept-ordering.txt", 2)[1:]


def test_the_language_models_are_the_concept_papers_table_4():
    metrics = ("bleu4", "rougeL", "meteor", "cider", "spice")
    ours = [
        [*re.findall(r"\w+", " ".join(row.labels).lower()), *map(row.figures.get, metrics)]
        for row in published.CONCEPTS_4
    ]
    rows = their_table("concept-ordering.txt", 4)[1:]
    assert ours == [[*re.findall(r"\w+", row[0].lower()), *row[2:]] for row in rows]


def test_commongens_sizes_are_the_concept_papers():
    text = (PAPERS / "concept-ordering.txt").read_text(encoding="utf-8")
    assert f"/{published.DEV_SETS}/{published.TEST_SETS})" in text
