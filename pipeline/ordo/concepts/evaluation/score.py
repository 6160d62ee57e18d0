"""The public `score_sentences`, and the same for files."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ordo.concepts.evaluation.metrics import COCO, score_text
from ordo.concepts.evaluation.outside import less_special_tokens, read_predicted_sentences
from ordo.concepts.evaluation.statistics import METRICS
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
    wanted = as_items(references, "references")
    if not wanted:
        raise OrdoError("references is empty; give at least one")
    names = range(len(wanted)) if ids is None else as_items(ids, "ids", len(wanted))
    rows = []
    for n, (texts, name) in enumerate(zip(wanted, names, strict=True)):
        own = on_one_line([texts] if isinstance(texts, str) else _texts(texts, f"references[{n}]"))
        if not own:
            raise OrdoError(f"references[{n}] is empty; give each set a reference")
        rows.append(Row([], own, name))
    for n, given in enumerate(
        [] if concepts is None else as_items(concepts, "concepts", len(rows))
    ):
        words = given if isinstance(given, str) else _texts(given, f"concepts[{n}]")
        rows[n] = replace(rows[n], concepts=parse_concepts(words, f"concepts[{n}]"))
    sets = _grouped(rows)
    records = _records(rows)

    def score(name: str, system: object) -> Scores:
        items = predictions_for(system, name, names)
        lines = _texts([getattr(item, "sentence", item) for item in items], name)
        lines = less_special_tokens(lines, name)
        predictions = [[lines[records[row]] for row in each.rows] for each in sets]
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
    """The same from files that go line by line, as CommonGen ships them."""
    if concepts is None:
        rows = _rows_of_references(references)
    else:
        rows = _referenced(read_concept_file(concepts, references, columns, header), concepts)
    sets = _grouped(rows)
    records = _records(rows)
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


def _referenced(rows: list[Row], path: Path) -> list[Row]:
    """Keep the rows that have references. Each set needs one such row."""
    known = {tuple(map(plain, row.concepts)) for row in rows if row.references}
    for row in rows:
        if tuple(map(plain, row.concepts)) not in known:
            wanted = " ".join(row.concepts)
            raise OrdoError(f"{path} has no reference for `{wanted}`; give --references")
    return [row for row in rows if row.references]


def _records(rows: Sequence[Row]) -> list[int]:
    """Return the index of each reference's row."""
    return [index for index, row in enumerate(rows) for _ in row.references]


def _grouped(rows: Sequence[Row]) -> list[ConceptSet]:
    """Join the rows of each set. With no concepts, each row stands alone."""
    if rows[0].concepts:
        return mend_sets(group_rows(rows))
    sets = [ConceptSet([], row.references, [], []) for row in rows]
    for place, index in enumerate(_records(rows)):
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
    found = score_text(sets, predictions, coco, tokenize)
    known = {name: each for name, each in found.measures.items() if name not in found.reasons}
    columns: dict[str, list[Any]] = {
        name: known[name].per_set if name in known else [None] * len(sets)
        for name in METRICS
        if name not in COCO
    }
    if "tau" in known:
        counted = zip(columns["tau"], known["tau"].statistics[:, 1], strict=True)
        columns["tau"] = [value if count else None for value, count in counted]
    ids = [row.line if row.id is None else row.id for row in rows for _ in row.references]
    listed = table(
        [ids[each.rows[0]] for each in sets],
        concepts=[", ".join(each.concepts) for each in sets],
        sentence=[group[0] for group in predictions],
        **columns,
    )
    counts = {len(each.references) for each in sets}
    signed = signature(
        sets=len(sets),
        nrefs=min(counts) if len(counts) == 1 else f"{min(counts)}-{max(counts)}",
        refs=len(ids),
        case="mixed",
        tok=tokeniser_for([text for each in sets for text in each.references], tokenize).name,
    )
    spans = {name: each.interval() for name, each in known.items()}
    return Scores(found.scores, spans, listed, signed, found.reasons)


def _texts(given: object, what: str) -> list[str]:
    items = as_items(given, what)
    if not all(isinstance(each, str) for each in items):
        raise OrdoError(f"{what} should be a list of strings")
    return items
