"""Which rows at the top of a table are titles, and which is its header."""

import logging
from collections.abc import Callable, Sequence
from itertools import pairwise

from ordo.errors import OrdoError
from ordo.reading.cells import ends_sentence, filled, is_text, key, numbered, share
from ordo.reading.rows import SAMPLE, NumberedRow

TITLE_ROWS = 10
"""How many rows may stand above a header."""

Knows = Callable[[Sequence[str]], object]
"""A function that tells whether a row holds names that a track knows."""

_NAME_WORDS = {"beginning", "end", "event", "first", "line", "middle", "part", "sentence", "text"}
_FLAGS = "--header or --no-header (in params, `header: true` or `false`)"

logger = logging.getLogger(__name__)


def find_header(
    file: object, rows: Sequence[NumberedRow], knows: Knows, header: bool | None
) -> tuple[int, bool]:
    """Return how many of a table's first `rows` are titles, and whether a header follows them."""
    if header is False or not rows:
        return 0, False
    index = known_header(rows, knows)
    if index is not None:
        return index, True
    title_count = _count_titles(rows)
    return title_count, header or _opens_with_names(file, rows[title_count:])


def known_header(rows: Sequence[tuple[int, list[str]]], knows: Knows) -> int | None:
    """Return the index of the fullest row of known names that has only titles above it."""
    top = [cells for _, cells in rows[: TITLE_ROWS + 1]]
    candidates = [index for index, cells in enumerate(top) if knows(cells)]
    if len(candidates) == len(top) and any(cells != top[0] for cells in top):
        return None  # These are documents with stand-ins for sentences, such as `s2 s1 s3`.
    for index in sorted(candidates, key=lambda index: -len(filled(top[index]))):
        width = len(filled(top[index]))
        above = filled(top[index - 1]) if index else []
        is_below_data = (
            len(above) >= width and ends_sentence(above[-1]) and not _has_gap_below(rows, index - 1)
        )
        is_title = width <= 1 and _has_gap_below(rows, index)
        if not (is_below_data or is_title):
            return index
    return None


def _opens_with_names(file: object, rows: Sequence[NumberedRow]) -> bool:
    """Tell whether the first row is of another kind than those below it, and warn of any doubt."""
    first = rows[0].cells
    body = [row.cells for row in rows[1:]]
    names = filled(first)
    statements = [name for name in names if ends_sentence(name) and not name.endswith("?")]
    if not body or any(map(is_text, statements)) or 2 * len(statements) >= len(names):
        return False
    if any(filled(cells[len(first) :]) for cells in body):
        return False

    shown = f"{file}:{rows[0].line}: `{', '.join(names)[:60]}`"
    are_labels = not any(map(is_text, names))
    is_series = are_labels and _is_series(first) and not any(map(_is_series, body))
    is_sure = is_series or _names_a_column_of_numbers(first, body)
    is_above_text = share(lambda cells: any(map(_is_plainly_text, cells)), body) >= 0.75
    if is_sure or (are_labels and is_above_text and len(names) > 1):
        words = {key(word) for name in names for word in name.split()}
        if all(" " in name for name in names) and not (is_sure or words & _NAME_WORDS):
            raise OrdoError(f"{shown} may or may not be a header; pass {_FLAGS}")
        logger.warning("%s is read as a header; to settle it, pass %s", shown, _FLAGS)
        return True

    is_above_phrases = share(lambda cells: " " in "".join(cells), body) >= 0.9
    is_above_full_stops = share(_has_full_stop, body) >= 0.9
    if (is_above_phrases and " " not in "".join(names)) or is_above_full_stops:
        logger.warning("%s is not read as a header; to settle it, pass %s", shown, _FLAGS)
    return False


def _names_a_column_of_numbers(first: Sequence[str], body: Sequence[list[str]]) -> bool:
    for column, name in enumerate(first[:SAMPLE]):
        has_numbers = all(column < len(cells) and cells[column].isdigit() for cells in body)
        if has_numbers and not name.strip().isdigit():
            return True
    return False


def _is_series(cells: Sequence[str]) -> bool:
    """Tell a row such as `0, 1, 2` or `word1, word2`."""
    stems, numbers = zip(*map(numbered, filled(cells)), strict=True)
    return len(stems) > 1 and len(set(stems)) == 1 and None not in numbers


def _count_titles(rows: Sequence[NumberedRow]) -> int:
    """Count the rows that stand above rows of sentences, and don't end as sentences do.

    A title is a comment, a lone cell of words, names for groups of columns or, before a blank
    row, anything.
    """
    count = 0
    for index, (_, cells) in enumerate(rows[: min(TITLE_ROWS, len(rows) - 1)]):
        if any(map(ends_sentence, cells)):
            break
        follows_titles = count == index
        if _has_gap_below(rows, index) or (follows_titles and _is_title(cells, rows[index + 1])):
            count = index + 1
    rows_of_sentences = sum(any(map(ends_sentence, row.cells)) for row in rows[count:])
    data_rows = len(rows) - count - 1  # One of the rows below may be a header.
    return count if rows_of_sentences >= max(0.6 * data_rows, 1) else 0


def _is_title(cells: Sequence[str], below: NumberedRow) -> bool:
    is_lone_cell = len(filled(cells)) == 1 and any(map(str.isalnum, "".join(cells)))
    is_above_names = len(filled(below.cells)) == len(cells) and not any(map(is_text, below.cells))
    names_groups = "" in cells and is_above_names
    return is_lone_cell or names_groups or cells[0].startswith("#")


def _is_plainly_text(cell: str) -> bool:
    return is_text(cell) and (ends_sentence(cell) or cell.count(" ") >= 5)


def _has_full_stop(cells: Sequence[str]) -> bool:
    return any(cell.endswith(".") for cell in filled(cells))


def _has_gap_below(rows: Sequence[tuple[int, list[str]]], index: int) -> bool:
    """Tell whether a blank row comes after this one, in a file that is not double-spaced."""
    lines = [line for line, _ in rows[index : index + 4]]
    gaps = [below > line + 1 for line, below in pairwise(lines)]
    is_double_spaced = len(gaps) > 1 and all(gaps)
    return bool(gaps) and gaps[0] and not is_double_spaced
