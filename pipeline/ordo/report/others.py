"""Other systems' predictions, scored on the test data of our runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from ordo.concepts.evaluation.outside import read_predictions
from ordo.concepts.sets.settings import PartOfTest
from ordo.concepts.sets.stored import ConceptSet, read_sets
from ordo.errors import OrdoError
from ordo.params.schema import OtherSystem, Params
from ordo.permutations.kendall import gold_places
from ordo.reading.text import File, read_lines
from ordo.report.ready import model_folder, model_orders, model_sentences
from ordo.report.runs import Run, seed_groups
from ordo.report.tables.significance import Comparison, compare
from ordo.scores import paired_p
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
    against_others: list[Comparison]
    """This system less each other one on its dataset."""
    model: str | None
    """The model that made the predictions, if they were not in a file."""


def read_others(params: Params, runs: Sequence[Run], sets: Path, store: Path) -> Iterator[Other]:
    """`sets` has a folder for each entry of concept_sets. `store` keeps models' predictions."""
    found = [_score(params, runs, name, sets, store) for name in params.report.others]
    for other, ours in found:
        tests = [
            Comparison(other.name, each.name, fmean(ours) - fmean(theirs), paired_p(ours, theirs))
            for each, theirs in found
            if each is not other and (each.table, each.dataset) == (other.table, other.dataset)
        ]
        yield replace(other, against_others=tests)


def _score(
    params: Params, runs: Sequence[Run], name: str, sets: Path, store: Path
) -> tuple[Other, list[float]]:
    """The system, and its tau or CIDEr on each test case."""
    system = params.report.others[name]
    table, dataset = system.table, system.dataset.name
    ours = [run for run in runs if (run.key.table, run.dataset) == (table, dataset)]
    if table == "orderings":
        tallies = tally(list(_orders(system, [case.gold for case in ours[0].order_cases], store)))
        test: dict[str, float | None] = {**summarise(tallies)}
        spans = intervals(tallies)
        theirs = tallies[:, 0, METRICS.index("tau")].tolist()
    else:
        from ordo.concepts.evaluation.metrics import score_text

        found = read_sets(sets / dataset, "test")
        if system.model:
            lines = model_sentences(system.model, [each.concepts for each in found], store)
            written = [[x] * len(each.rows) for x, each in zip(lines, found, strict=True)]
        else:
            drawn = isinstance(params.concept_sets[dataset].valid, PartOfTest)
            pools = [found, found + read_sets(sets / dataset, "valid")][: 1 + drawn]
            written = _sentences(Path(system.path), pools)
        text = score_text(found, written)
        test, theirs = text.scores, text.measures["cider"].per_set
        spans = {key: x.interval() for key, x in text.measures.items() if test[key] is not None}
    tests = [compare(group, name, [theirs]) for group in seed_groups(ours)]
    model = system.model and model_folder(system.model).name
    return Other(name, table, dataset, test, spans, tests, [], model), theirs


def _orders(system: OtherSystem, golds: list[list[str]], store: Path) -> Iterator[list[int]]:
    if system.model:
        yield from map(gold_places, model_orders(system.model, golds, store), golds)
        return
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
    predictions, counts = read_predictions(path), []
    lines = predictions.sentences
    for pool in pools:
        rows = sorted(row for each in pool for row in each.rows)
        if len(lines) == len(rows):
            at = {row: index for index, row in enumerate(rows)}
        elif len(lines) == len(pool):
            ranked = enumerate(sorted(pool, key=lambda each: each.rows[0]))
            at = {row: index for index, each in ranked for row in each.rows}
        else:
            counts.append(f"of {len(rows):,} references or {len(pool):,} sets")
            continue
        found = [[at[row] for row in each.rows] for each in pools[0]]
        predictions.check(pools[0], found)
        return [[lines[index] for index in each] for each in found]
    raise OrdoError(f"{path} has {len(lines):,} lines; give one for each {', or '.join(counts)}")
