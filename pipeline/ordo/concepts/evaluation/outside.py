"""Read anyone's sentences, and match them to the concept sets that they were written for."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ordo.concepts.sets.parsing import Row, parse_concepts
from ordo.concepts.sets.readers import read_concept_file
from ordo.concepts.sets.stored import ConceptSet
from ordo.concepts.words.lexicon import plain
from ordo.errors import OrdoError
from ordo.reading.cells import key
from ordo.reading.records import Record, read_records
from ordo.reading.text import File, extension

_NAMES = (
    *("prediction", "predicted", "pred", "hypothesis", "generated", "generatedtext", "generation"),
    *("sentence", "output", "text"),
)
_JSON = re.compile(r'\s*(\{\s*"|\[\s*["{])')


class Predictions(NamedTuple):
    sentences: list[str]
    claims: dict[int, tuple[str, list[str]]]
    """For each sentence whose record names its concepts: where that is, and the concepts."""

    def check(self, sets: Sequence[ConceptSet], found: Sequence[Sequence[int]]) -> None:
        """`found` has the indices of each set's sentences."""
        for each, indices in zip(sets, found, strict=True):
            for place, concepts in filter(None, map(self.claims.get, indices)):
                shared = set(map(plain, concepts)) & set(map(plain, each.concepts))
                if 2 * len(shared) < len(each.concepts):
                    raise OrdoError(
                        f"{place} is for `{' '.join(concepts)}`, where `{' '.join(each.concepts)}` "
                        "is due; give the same sets, in the same order"
                    )


def read_referenced(
    concepts: Path,
    references: Sequence[Path],
    columns: Sequence[str] = (),
    header: bool | None = None,
) -> list[Row]:
    rows = read_concept_file(concepts, references, columns, header)
    known = {tuple(map(plain, row.concepts)) for row in rows if row.references}
    if bare := next((x for x in rows if tuple(map(plain, x.concepts)) not in known), None):
        raise OrdoError(
            f"{concepts} has no reference for `{' '.join(bare.concepts)}`; give --references"
        )
    return [row for row in rows if row.references]


def read_predictions(path: Path) -> Predictions:
    """A sentence a line, or records that have one, as `ordo generate --json` writes them."""
    file, suffix = File.at(path), extension(path)
    if suffix not in (".parquet", ".json", ".jsonl", ".ndjson") and not _JSON.match(file.start):
        names = re.split(r"[,;\t]", file.start.partition("\n")[0])
        if suffix not in (".csv", ".tsv") or not _knows(names):
            return Predictions([line.strip() for _, line in file.lines()], {})
    found = Predictions([], {})
    for record in read_records(file, _knows).stream:
        concepts = dict(zip(record.names, record.values, strict=False)).get("concepts")
        if isinstance(concepts, list) and all(isinstance(each, str) for each in concepts):
            found.claims[len(found.sentences)] = (
                record.place,
                parse_concepts(concepts, record.place),
            )
        found.sentences.extend(" ".join(each.split()) for each in _sentences(record))
    return found


def matched(path: Path, sets: Sequence[ConceptSet], rows: Sequence[Row]) -> list[list[str]]:
    """The file's sentences for each set."""
    predictions = read_predictions(path)
    lines = predictions.sentences
    filled = [line for line in lines if line]
    # A blank line is a system's empty sentence, unless the file only fits without them.
    for count in (sum(len(each.rows) for each in sets), len(rows), len(sets)):
        if len(filled) == count and not predictions.claims:
            break
        if len(lines) >= count and not any(lines[count:]):
            filled = lines[:count]
            break
    found = _indices(len(filled), sets, rows, path)
    predictions.check(sets, found)
    return [[filled[index] for index in indices] for indices in found]


def by_set(
    lines: Sequence[str], sets: Sequence[ConceptSet], rows: Sequence[Row], name: str
) -> list[list[str]]:
    return [[lines[index] for index in each] for each in _indices(len(lines), sets, rows, name)]


def _indices(
    count: int, sets: Sequence[ConceptSet], rows: Sequence[Row], name: object
) -> list[list[int]]:
    """Which sentence meets each reference, if there is one a reference, a row or a set."""
    row_of = [index for index, row in enumerate(rows) for _ in row.references]
    if count == len(row_of):
        return [each.rows for each in sets]
    if count == len(rows):
        return [[row_of[line] for line in each.rows] for each in sets]
    if count == len(sets):
        return [[index] * len(each.rows) for index, each in enumerate(sets)]
    raise OrdoError(
        f"{name} has {count} sentences; give one for each of the {len(row_of)} references, "
        f"or for each of the {len(sets)} concept sets"
    )


def _knows(names: Sequence[str]) -> bool:
    return not set(map(key, names)).isdisjoint(_NAMES)


def _sentences(record: Record) -> list[str]:
    keys = list(map(key, record.names))
    name = next((name for name in _NAMES if name in keys), None)
    value = record.values[keys.index(name) if name else 0]
    found = value if isinstance(value, list) and not keys else ["" if value is None else value]
    if (keys and not name) or not all(isinstance(each, str) for each in found):
        raise OrdoError(f'{record.place}: no sentence; put it under "sentence" or "prediction"')
    return found
