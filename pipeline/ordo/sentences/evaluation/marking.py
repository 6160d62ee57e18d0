"""Mark people's answers against a key. A slip costs only the answer that it is in."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ordo.errors import OrdoError
from ordo.permutations.kendall import gold_places
from ordo.reading.text import File
from ordo.scores import Scores, table
from ordo.sentences.evaluation.keys import Question, first_given
from ordo.sentences.evaluation.metrics import METRICS, Tallies, tally
from ordo.sentences.evaluation.papers import Paper, read_papers
from ordo.sentences.evaluation.score import score_tallies

if TYPE_CHECKING:
    import polars as pl

logger = logging.getLogger(__name__)


def mark(file: File, key: Sequence[Question]) -> Scores:
    """Score each person's answer to each question. One that is missing or is no order scores 0."""
    papers = read_papers(file, key)
    # A lone label with no number stands for a document of one sentence.
    asked = [index for index, question in enumerate(key) if question.name or question.labels[1:]]
    ids = []
    rows = []
    slips = []
    for paper in papers:
        for index in asked:
            question = key[index]
            line, text = paper.answers.get(index, (paper.line, ""))
            answer = question.read(text)
            if answer is None:
                slips.append(f"{file}:{line}: {_describe_slip(text, question)}")
            ids.append(first_given(paper.person, question.name if len(papers) == 1 else None, line))
            rows.append(_tally(answer, question))
    if len(slips) == len(rows):
        raise OrdoError(
            slips[0] if slips else f"{file} has no answers in the labels of {key[0].place}"
        )
    for slip in slips:
        logger.warning("%s, so it scores 0", slip)
    tallies = np.concatenate(rows)
    scores = score_tallies(tallies, ids, question=[index + 1 for index in asked] * len(papers))
    is_class = len(papers) > 1 or papers[0].person is not None
    return replace(scores, totals=_totals(papers, tallies)) if is_class else scores


def _describe_slip(text: str, question: Question) -> str:
    if not text.strip():
        return f"no answer to {question.place}"
    labels = " ".join(sorted(question.labels)).upper()
    expected = f"each of {labels} once" if len(question.labels) > 1 else "one label"
    return f"expected {expected}, as at {question.place}, and not `{' '.join(text.split()):.40}`"


def _tally(answer: list[str] | None, question: Question) -> Tallies:
    """Tally one answer. One that is no order adds only to the denominators."""
    if answer is not None and sorted(answer) == sorted(question.labels):
        return tally([gold_places(answer, question.labels)])
    wrong = tally([range(len(question.labels))])
    wrong[:, 0] = 0
    return wrong


def _totals(papers: Sequence[Paper], tallies: Tallies) -> "pl.DataFrame":
    """Add up each person's perfect answers, and their sentences that are in the right place."""
    sums = tallies.reshape(len(papers), -1, *tallies.shape[1:]).sum(1)
    tau, pmr, placed = (sums[:, :, METRICS.index(name)] for name in ("tau", "pmr", "abs"))
    return table(
        [paper.line if paper.person is None else paper.person for paper in papers],
        right=pmr[:, 0].astype(int),
        questions=pmr[:, 1].astype(int),
        in_place=placed[:, 0].astype(int),
        sentences=placed[:, 1].astype(int),
        tau=tau[:, 0] / tau[:, 1],
    )
