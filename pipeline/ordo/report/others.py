"""Other systems' predictions, scored on the test data of our runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ordo.concepts.sets.settings import PartOfTest
from ordo.concepts.sets.stored import ConceptSet, read_sets
from ordo.errors import OrdoError
from ordo.params.schema import OtherSystem, Params
from ordo.permutations.kendall import gold_places
from ordo.reading.text import File, read_lines
from ordo.report.runs import Run, seed_groups
from ordo.report.tables.significance import Comparison, compare
from ordo.sentences.documents.readers import read_document_file
from ordo.sentences.documents.settings import Reading
from ordo.sentences.evaluation.metrics import METRICS, intervals, summarise, tally
from ordo.sentences.evaluation.outside import indexed_places


@dataclass(frozen=True)
class Other:
    name: str
    table: str
    dataset: str
    test: dict[str, float | None]
    intervals: dict[str, list[float]]
    paired_tests: list[Comparison]
    """Each of our runs less this system, in tau or in CIDEr. Seeds are averaged."""


def read_others(params: Params, runs: Sequence[Run], sets: Path) -> Iterator[Other]:
    """`sets` has a folder for each entry of concept_sets."""
    for name, system in params.report.others.items():
        table, dataset = system.table, system.dataset.name
        ours = [run for run in runs if (run.key.table, run.dataset) == (table, dataset)]
        if table == "orderings":
            tallies = tally(list(_orders(system, [case.gold for case in ours[0].order_cases])))
            test: dict[str, float | None] = {**summarise(tallies)}
            spans = intervals(tallies)
            theirs = tallies[:, 0, METRICS.index("tau")].tolist()
        else:
            from ordo.concepts.evaluation.metrics import score_text

            found = read_sets(sets / dataset, "test")
            drawn = isinstance(params.concept_sets[dataset].valid, PartOfTest)
            pools = [found, found + read_sets(sets / dataset, "valid")][: 1 + drawn]
            text = score_text(found, _sentences(Path(system.path), pools))
            test, theirs = text.scores, text.measures["cider"].per_set
            spans = {key: x.interval() for key, x in text.measures.items() if test[key] is not None}
        tests = [compare(group, name, [theirs]) for group in seed_groups(ours)]
        yield Other(name, table, dataset, test, spans, tests)


def _orders(system: OtherSystem, golds: Sequence[list[str]]) -> Iterator[list[int]]:
    path = Path(system.path)
    if system.indices:
        rows = [(number, line.split()) for number, line in read_lines(path) if line.strip()]
        if len(rows) != len(golds):
            raise OrdoError(f"{path} has {len(rows):,} orders; give {len(golds):,}, as orders.txt")
        for (number, words), gold in zip(rows, golds, strict=True):
            yield indexed_places(words, gold, f"{path}:{number}")
        return
    # By content, so that the file may have the documents in any order, and others too.
    entries = read_document_file(File.at(path), Reading()).entries
    predicted = {tuple(sorted(entry.gold)): entry.gold for entry in entries}
    for gold in golds:
        if not (order := predicted.get(tuple(sorted(gold)))):
            cure = "add it or, if the file has positions, set `indices: true`"
            raise OrdoError(f"{path} lacks the test document that starts {gold[0][:60]!r}; {cure}")
        yield gold_places(order, gold)


def _sentences(path: Path, pools: Sequence[list[ConceptSet]]) -> list[list[str]]:
    """For the first pool, which is the test sets. The file has the lines of any one pool."""
    lines, counts = [line.strip() for _, line in read_lines(path)], []
    for pool in pools:
        rows = sorted(row for each in pool for row in each.rows)
        if len(lines) == len(rows):
            at = dict(zip(rows, lines, strict=True))
            return [[at[row] for row in each.rows] for each in pools[0]]
        if len(lines) == len(pool):
            at = dict(zip(sorted(each.rows[0] for each in pool), lines, strict=True))
            return [[at[each.rows[0]]] * len(each.rows) for each in pools[0]]
        counts.append(f"of {len(rows):,} references or {len(pool):,} sets")
    raise OrdoError(f"{path} has {len(lines):,} lines; give one for each {', or '.join(counts)}")
