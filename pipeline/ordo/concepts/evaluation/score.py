"""The public `score_sentences`."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ordo.concepts.evaluation.metrics import COCO, score_text
from ordo.concepts.evaluation.outside import by_set, matched, read_referenced
from ordo.concepts.evaluation.tokens import tokeniser_for
from ordo.concepts.sets.parsing import Row
from ordo.concepts.sets.prepare import group_rows, mend_sets
from ordo.concepts.sets.stored import ConceptSet
from ordo.errors import OrdoError
from ordo.scores import Scores, as_items, compared, named_systems, signature, table


def score_sentences(
    predicted: Iterable[Any],
    concepts: Iterable[str | Sequence[str]],
    references: Iterable[str | Sequence[str]],
    *,
    against: Mapping[str, Iterable[Any]] | None = None,
    ids: Iterable[object] | None = None,
    java: bool = False,
) -> Scores:
    """Score sentences as CommonGen's official scripts do. With `java`, METEOR and SPICE too.

    The lists go item by item: a string or a `Sentence`, its concepts, and one reference or several.
    Items with the same concepts in the same order are one set, with all their references.
    """
    sets = as_items(concepts, "concepts")
    names = range(len(sets)) if ids is None else as_items(ids, "ids", len(sets))
    rows = []
    for n, (given, wanted) in enumerate(
        zip(sets, as_items(references, "references", len(sets)), strict=True)
    ):
        words = given if isinstance(given, str) else _texts(given, f"concepts[{n}]")
        texts = [wanted] if isinstance(wanted, str) else _texts(wanted, f"references[{n}]")
        rows.append(Row.parse(words, texts, f"concepts[{n}]", names[n]))
        if not rows[-1].references:
            raise OrdoError(f"references[{n}] is empty; give each set a reference")
    if not rows:
        raise OrdoError("concepts is empty; give at least one set")
    grouped = mend_sets(group_rows(rows))

    def score(name: str, system: object) -> Scores:
        items = as_items(system, name, len(rows))
        lines = _texts([getattr(each, "sentence", each) for each in items], name)
        return score_sets(grouped, rows, by_set(lines, grouped, rows, name), list(COCO) * java)

    others = {name: score(name, each) for name, each in named_systems(against).items()}
    return compared(score("predicted", predicted), others, "cider")


def score_files(
    predicted: Path,
    concepts: Path,
    references: Sequence[Path],
    coco: Sequence[str],
    columns: Sequence[str] = (),
    header: bool | None = None,
    against: Sequence[Path] = (),
) -> Scores:
    """The same from files that go line by line, as CommonGen ships them."""
    rows = read_referenced(concepts, references, columns, header)
    sets = mend_sets(group_rows(rows))
    systems = [matched(path, sets, rows) for path in (predicted, *against)]
    ours, *theirs = (score_sets(sets, rows, each, coco) for each in systems)
    return compared(ours, dict(zip(map(str, against), theirs, strict=True)), "cider")


def score_sets(
    sets: Sequence[ConceptSet],
    rows: Sequence[Row],
    predictions: Sequence[Sequence[str]],
    coco: Sequence[str],
) -> Scores:
    """`sets` are the `rows` grouped. A set's id is that of its first row."""
    found = score_text(sets, predictions, coco)
    known = {name: each for name, each in found.measures.items() if name not in found.reasons}
    columns: dict[str, list[Any]] = {name: [None] * len(sets) for name in found.measures}
    columns |= {name: each.per_set for name, each in known.items()}
    counted = zip(columns["tau"], found.measures["tau"].statistics[:, 1], strict=True)
    columns["tau"] = [value if count else None for value, count in counted]
    ids = [row.id for row in rows for _ in row.references]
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
        tok=tokeniser_for([text for each in sets for text in each.references]).name,
    )
    spans = {name: each.interval() for name, each in known.items()}
    return Scores(found.scores, spans, listed, signed, found.reasons)


def _texts(given: object, what: str) -> list[str]:
    items = as_items(given, what)
    if not all(isinstance(each, str) for each in items):
        raise OrdoError(f"{what} should be a list of strings")
    return items
