"""Score anyone's sentences from three files that go line by line, as CommonGen ships them."""

from collections.abc import Sequence
from pathlib import Path

from ordo.concepts.evaluation.metrics import score_text
from ordo.concepts.evaluation.statistics import Scores
from ordo.concepts.sets.prepare import group_rows, mend_sets
from ordo.concepts.sets.readers import read_concept_file
from ordo.errors import OrdoError
from ordo.reading.text import read_lines


def score_files(
    predicted: Path,
    concepts: Path,
    references: Path | None,
    coco: Sequence[str],
    columns: Sequence[str] = (),
    header: bool | None = None,
) -> Scores:
    """`predicted` has a line for each reference or, failing that, for each set."""
    sets = mend_sets(group_rows(read_concept_file(concepts, references, columns, header)))
    if bare := next((each for each in sets if not each.references), None):
        raise OrdoError(
            f"{concepts} has no reference for `{' '.join(bare.concepts)}`; give --references"
        )
    rows = sum(len(each.rows) for each in sets)
    lines = [line.strip() for _, line in read_lines(predicted)]
    filled = [line for line in lines if line]
    # A blank line is a system's empty sentence, unless the file only fits without them.
    if len(filled) != rows and len(lines) >= rows and not any(lines[rows:]):
        filled = lines[:rows]
    if len(filled) == rows:
        return score_text(sets, [[filled[row] for row in each.rows] for each in sets], coco)
    if len(filled) == len(sets):
        pairs = zip(sets, filled, strict=True)
        return score_text(sets, [[line] * len(each.rows) for each, line in pairs], coco)
    raise OrdoError(
        f"{predicted} has {len(filled)} sentences; give one for each of the {rows} references, "
        f"or for each of the {len(sets)} concept sets"
    )
