"""The public `score_sentences`, and the same for files."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ordo.concepts.evaluation.metrics import COCO, score_text
from ordo.concepts.evaluation.outside import read_predicted_sentences, without_special_tokens
from ordo.concepts.evaluation.statistics import METRICS, SplitScores
from ordo.concepts.evaluation.tokens import tokeniser_for
from ordo.concepts.sets.parsing import Row, on_one_line, parse_concepts
from ordo.concepts.sets.prepare import group_rows, mend_sets
from ordo.concepts.sets.readers import read_concept_file, read_references
from ordo.concepts.sets.stored import ConceptSet
from ordo.concepts.words.lexicon import plain
from ordo.errors import OrdoError
from ordo.scores import Scores, as_items, compared, named_systems, predictions_for, signature, table


def score_sentences(
    predicted: Iterable[Any],
    concepts: Iterable[str | Sequence[str]] | None = None,
    references: Iterable[str | Sequence[str]] | None = None,
    *,
    against: Mapping[str, Iterable[Any]] | None = None,
    ids: Iterable[object] | None = None,
    java: bool = False,
    tokenize: str | None = None,
) -> Scores:
    """Score sentences as CommonGen's official scripts do. With `java`, METEOR and SPICE too.

    The lists go item by item: a string or a `Sentence`, its concepts, and one reference or several.
    Items with the same concepts in the same order are one set, with all their references. A dict
    of predictions is paired with `ids` by its keys. `tokenize` names one of sacrebleu's tokenisers.
    """
    references_by_item = as_items(references, "references")
    count = len(references_by_item)
    if not count:
        raise OrdoError("references is empty; give at least one")
    item_ids = range(count) if ids is None else as_items(ids, "ids", count)
    rows = []
    for index, (given, item_id) in enumerate(zip(references_by_item, item_ids, strict=True)):
        place = f"references[{index}]"
        texts = on_one_line([given] if isinstance(given, str) else _texts(given, place))
        if not texts:
            raise OrdoError(f"{place} is empty; give each set a reference")
        rows.append(Row([], texts, item_id))
    if concepts is not None:
        for index, given in enumerate(as_items(concepts, "concepts", count)):
            place = f"concepts[{index}]"
            words = given if isinstance(given, str) else _texts(given, place)
            rows[index] = replace(rows[index], concepts=parse_concepts(words, place))
    sets = _grouped(rows)
    records = _record_of_each_reference(rows)

    def score(name: str, system: object) -> Scores:
        items = predictions_for(system, name, item_ids)
        lines = _texts([getattr(item, "sentence", item) for item in items], name)
        lines = without_special_tokens(lines, name)
        predictions = [[lines[records[row]] for row in concept_set.rows] for concept_set in sets]
        return _score_sets(sets, rows, predictions, list(COCO) if java else [], tokenize)

    others = {name: score(name, system) for name, system in named_systems(against).items()}
    return compared(score("predicted", predicted), others, "cider")


def score_files(
    predicted: Path,
    concepts: Path | None,
    references: Sequence[Path],
    coco: Sequence[str],
    columns: Sequence[str] = (),
    header: bool | None = None,
    against: Sequence[Path] = (),
    tokenize: str | None = None,
) -> Scores:
    """Do as `score_sentences` does, with files that go line by line, as CommonGen ships them."""
    if concepts is None:
        rows = _rows_of_references(references)
    else:
        rows = _with_references(read_concept_file(concepts, references, columns, header), concepts)
    sets = _grouped(rows)
    records = _record_of_each_reference(rows)
    ids = [rows[index].id for index in records]
    paths = (predicted, *against)
    systems = [read_predicted_sentences(path, sets, (), ids, records) for path in paths]
    ours, *theirs = (_score_sets(sets, rows, system, coco, tokenize) for system in systems)
    return compared(ours, dict(zip(map(str, against), theirs, strict=True)), "cider")


def _rows_of_references(paths: Sequence[Path]) -> list[Row]:
    if not paths:
        raise OrdoError("give --references, or --concepts with a file that holds them")
    lines = read_references(paths)
    if not lines or not all(lines):
        number = lines.index([]) + 1 if lines else 1
        raise OrdoError(f"{paths[0]}:{number}: blank; give a reference on each line")
    return [Row([], texts, line=number) for number, texts in enumerate(lines, 1)]


def _with_references(rows: list[Row], path: Path) -> list[Row]:
    """Keep the rows that have references. Each set needs one such row."""
    known = {tuple(map(plain, row.concepts)) for row in rows if row.references}
    for row in rows:
        if tuple(map(plain, row.concepts)) not in known:
            wanted = " ".join(row.concepts)
            raise OrdoError(f"{path} has no reference for `{wanted}`; give --references")
    return [row for row in rows if row.references]


def _record_of_each_reference(rows: Sequence[Row]) -> list[int]:
    return [index for index, row in enumerate(rows) for _ in row.references]


def _grouped(rows: Sequence[Row]) -> list[ConceptSet]:
    """Join the rows of each set. With no concepts, each row stands alone."""
    if rows[0].concepts:
        return mend_sets(group_rows(rows))
    sets = [ConceptSet([], row.references, [], []) for row in rows]
    for place, index in enumerate(_record_of_each_reference(rows)):
        sets[index].rows.append(place)
    return sets


def _score_sets(
    sets: Sequence[ConceptSet],
    rows: Sequence[Row],
    predictions: Sequence[Sequence[str]],
    coco: Sequence[str],
    tokenize: str | None,
) -> Scores:
    """`sets` are the `rows` grouped. A set's id is that of its first row, or else its line."""
    result = score_text(sets, predictions, coco, tokenize)
    id_by_reference = [
        row.line if row.id is None else row.id for row in rows for _ in row.references
    ]
    per_set = table(
        [id_by_reference[concept_set.rows[0]] for concept_set in sets],
        concepts=[", ".join(concept_set.concepts) for concept_set in sets],
        sentence=[lines[0] for lines in predictions],
        **{name: _per_set(result, name, len(sets)) for name in METRICS if name not in COCO},
    )
    counts = {len(concept_set.references) for concept_set in sets}
    all_references = [text for concept_set in sets for text in concept_set.references]
    how_scored = signature(
        sets=len(sets),
        nrefs=min(counts) if len(counts) == 1 else f"{min(counts)}-{max(counts)}",
        refs=len(id_by_reference),
        case="mixed",
        tok=tokeniser_for(all_references, tokenize).name,
    )
    return Scores(result.scores, result.intervals(), per_set, how_scored, result.reasons)


def _per_set(result: SplitScores, name: str, set_count: int) -> list[float | None]:
    """Return a metric's score for each set, or None where it has none."""
    if name in result.reasons:
        return [None] * set_count
    measure = result.measures[name]
    if name != "tau":
        return list(measure.per_set)
    has_tau = measure.statistics[:, 1] > 0
    return [value if known else None for value, known in zip(measure.per_set, has_tau, strict=True)]


def _texts(given: object, what: str) -> list[str]:
    items = as_items(given, what)
    if not all(isinstance(item, str) for item in items):
        raise OrdoError(f"{what} should be a list of strings")
    return items
