"""Which rows at the top of a table are titles, and which is its header."""

import logging
from collections.abc import Callable, Sequence

from ordo.errors import OrdoError
from ordo.reading.cells import ends_sentence, filled, is_text, key, numbered, share
from ordo.reading.rows import SAMPLE, Row

TITLE_ROWS = 10
"""How many rows may stand above a header."""

Knows = Callable[[Sequence[str]], object]
"""Whether a row holds names that a track knows."""

_NAMING = {"beginning", "end", "event", "first", "line", "middle", "part", "sentence", "text"}
_FLAGS = "--header or --no-header (in params, `header: true` or `false`)"

logger = logging.getLogger(__name__)


def find_header(
    name: object, rows: Sequence[Row], knows: Knows, header: bool | None
) -> tuple[int, bool]:
    """How many of a table's first `rows` are titles, and whether a header follows them."""
    if header is False or not rows:
        return 0, False
    if (index := known_header(rows, knows)) is not None:
        return index, True
    titles = _count_titles(rows)
    return titles, header or _opens_with_names(name, rows[titles:])


def _opens_with_names(name: object, rows: Sequence[Row]) -> bool:
    """Whether the first row is of another kind than those below it. Any doubt is told."""
    (number, first), body = rows[0], [cells for _, cells in rows[1:]]
    names = filled(first)
    stated = [each for each in names if ends_sentence(each) and not each.endswith("?")]
    if not body or any(map(is_text, stated)) or 2 * len(stated) >= len(names):
        return False
    if any(filled(cells[len(first) :]) for cells in body):
        return False
    shown = f"{name}:{number}: `{', '.join(names)[:60]}`"
    labels = not any(map(is_text, names))
    above_text = share(lambda row: any(map(_is_plainly_text, row)), body) >= 0.75
    above_numbers = any(
        not cell.strip().isdigit() and all("".join(row[at : at + 1]).isdigit() for row in body)
        for at, cell in enumerate(first[:SAMPLE])
    )
    series = labels and _is_series(first) and not any(map(_is_series, body))
    if above_numbers or series or (labels and above_text and len(names) > 1):
        words = {key(word) for each in names for word in each.split()}
        if all(" " in each for each in names) and not (above_numbers or series or words & _NAMING):
            raise OrdoError(f"{shown} may or may not be a header; pass {_FLAGS}")
        logger.warning("%s is read as a header; to settle it, pass %s", shown, _FLAGS)
        return True
    shorter = " " not in "".join(names) and share(lambda row: " " in "".join(row), body) >= 0.9
    if shorter or share(lambda row: any(x.endswith(".") for x in filled(row)), body) >= 0.9:
        logger.warning("%s is not read as a header; to settle it, pass %s", shown, _FLAGS)
    return False


def _is_series(cells: Sequence[str]) -> bool:
    """Such as `0, 1, 2` or `word1, word2`."""
    stems, numbers = zip(*map(numbered, filled(cells)), strict=True)
    return len(stems) > 1 and len(set(stems)) == 1 and None not in numbers


def known_header(rows: Sequence[Row], knows: Knows) -> int | None:
    """The index of the fullest row of known names that has only titles above it."""
    top = [cells for _, cells in rows[: TITLE_ROWS + 1]]
    found = [index for index, cells in enumerate(top) if knows(cells)]
    if len(found) == len(top) > top.count(top[0]):
        return None  # Documents with stand-ins for sentences, such as `s2 s1 s3`.
    for index in sorted(found, key=lambda index: -len(filled(top[index]))):
        width, above = len(filled(top[index])), filled(top[index - 1]) if index else []
        below_data = len(above) >= width and ends_sentence(above[-1]) and not _gap(rows, index - 1)
        if not below_data and (width > 1 or not _gap(rows, index)):
            return index
    return None


def _count_titles(rows: Sequence[Row]) -> int:
    """A title stands above rows of sentences, and doesn't end as they do.

    It is a comment, a lone cell of words, names for groups of columns or, before a blank row,
    anything.
    """
    count = 0
    for index, (_, cells) in enumerate(rows[: min(TITLE_ROWS, len(rows) - 1)]):
        if any(map(ends_sentence, cells)):
            break
        alone = len(filled(cells)) == 1 and any(map(str.isalnum, "".join(cells)))
        under = rows[index + 1][1]
        groups = "" in cells and len(filled(under)) == len(cells) and not any(map(is_text, under))
        if _gap(rows, index) or (count == index and (alone or groups or cells[0].startswith("#"))):
            count = index + 1
    # A header may be among those below.
    ended = sum(any(map(ends_sentence, cells)) for _, cells in rows[count:])
    return count if ended >= max(0.6 * (len(rows) - count - 1), 1) else 0


def _is_plainly_text(cell: str) -> bool:
    return is_text(cell) and (ends_sentence(cell) or cell.count(" ") >= 5)


def _gap(rows: Sequence[Row], index: int) -> bool:
    """Whether a blank row comes after this one, and not after every one."""
    gaps = [
        b[0] > a[0] + 1 for a, b in zip(rows[index : index + 3], rows[index + 1 :], strict=False)
    ]
    return bool(gaps) and gaps[0] and not (len(gaps) > 1 and all(gaps))
