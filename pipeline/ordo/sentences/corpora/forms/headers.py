"""Find the title rows and the header of a table of documents, and what its columns hold."""

import logging
import re
from collections.abc import Sequence

from ordo.errors import OrdoError
from ordo.reading.rows import TITLE_ROWS, Row, column_name
from ordo.reading.text import Readable
from ordo.sentences.corpora.forms.layouts import HINT, Layout, find_layout
from ordo.sentences.corpora.prose import SAMPLE, are_paragraphs, ends_sentence, share_ending

_LABEL = re.compile(r"[A-Za-z#][\w#:-]*( [\w#]+){0,2}")
_KNOWN = re.compile(r"((doc|document|story)_?)?id|sentence")
_ID = re.compile(r"[\w.:/-]{0,99}\d[\w:/-]{0,99}", re.ASCII)

logger = logging.getLogger(__name__)


def find_header(
    path: Readable, rows: Sequence[Row], columns: Sequence[str]
) -> tuple[int, Layout] | None:
    """The header's index among `rows`, and the layout of the rows below it."""
    top = [cells for _, cells in rows[: TITLE_ROWS + 1]]
    layouts = [_named_layout(cells, columns) for cells in top]
    if all(layouts) and top.count(top[0]) < len(top):
        return None  # Documents with stand-ins for sentences, such as `s2 s1 s3`.
    # From the bottom, as a title or a row of group names may look like a header too.
    for cells, layout in zip(reversed(top), reversed(layouts), strict=True):
        index = top.index(cells)
        if layout and (len(_filled(cells)) > 1 or not _has_gap(rows, index)):
            return index, layout
    if columns:
        raise OrdoError(f"{path}: no header has the columns {', '.join(columns)}; check `columns`")
    start = next((index for index, cells in enumerate(top) if any(map(_is_sentence, cells))), 0)
    if start and (layout := _guess_layout(path, rows[start - 1], rows[start : start + SAMPLE])):
        return start - 1, layout
    names = _filled(top[0])
    if all(map(_LABEL.fullmatch, names)) and any(_KNOWN.fullmatch(column_name(n)) for n in names):
        raise OrdoError(f"{path}:{rows[0][0]}: cannot tell which columns hold sentences; {HINT}")
    return None


def count_titles(rows: Sequence[Row]) -> int:
    """With no header, a title is what stands above the documents and doesn't end as they do.

    It is a cell of words on its own or, before a blank row, anything.
    """
    count = 0
    for index, (_, cells) in enumerate(rows[:TITLE_ROWS]):
        if any(map(ends_sentence, cells)):
            break
        alone = len(_filled(cells)) == 1 and re.search("[A-Za-z]", "".join(cells))
        if _has_gap(rows, index) or (count == index and (alone or cells[0].startswith("#"))):
            count = index + 1
    return count if share_ending(_cells(rows[count : count + SAMPLE])) >= 0.6 else 0


def bare_layout(path: Readable, rows: Sequence[Row], width: int, prose: bool | None) -> Layout:
    """With no header, every cell is a sentence, but for a first column of ids."""
    sample = [cells for _, cells in rows[:SAMPLE]]
    has_ids = all(_ID.fullmatch(cells[0].strip()) for cells in sample) and all(
        " " in "".join(cells[1:]).strip() or ends_sentence("".join(cells[1:])) for cells in sample
    )
    if first := int(has_ids):
        logger.info("%s: the first column is read as ids", path)
    if not any(_filled(cells[first + 1 :]) for _, cells in rows):
        texts = [cells[first] for cells in sample]
        if are_paragraphs(texts) if prose is None else prose:
            logger.info("%s: read as running prose, a row a document", path)
            return Layout([first], whole=True)
    return Layout(list(range(first, width)))


def _named_layout(cells: list[str], columns: Sequence[str]) -> Layout | None:
    if columns:
        return find_layout(cells, columns)
    layout = None if any(map(_is_sentence, cells)) else find_layout(cells)
    return None if layout and any(ends_sentence(cells[i]) for i in layout.text) else layout


def _guess_layout(path: Readable, header: Row, body: Sequence[Row]) -> Layout | None:
    """Under names that say nothing known, the columns of sentences are those that end like them."""
    number, names = header
    labels = _filled(names)
    if len(labels) < 2 or not all(map(_LABEL.fullmatch, labels)):
        return None
    if any(_filled(cells[len(names) :]) for _, cells in body):
        return None
    texts = [_filled([c[i] for _, c in body if i < len(c)]) for i in range(len(names))]
    chosen = [
        index
        for index, name in enumerate(names)
        if share_ending(texts[index]) >= 0.5 and "title" not in column_name(name)
    ]
    if not chosen or (len(chosen) == 1 and not are_paragraphs(texts[chosen[0]])):
        raise OrdoError(f"{path}:{number}: cannot tell which columns hold sentences; {HINT}")
    listed = ", ".join(names[index].strip() for index in chosen)
    logger.warning("%s:%d: read as a header, with the sentences in %s", path, number, listed)
    return Layout(chosen, whole=len(chosen) == 1)


def _is_sentence(cell: str) -> bool:
    return ends_sentence(cell) and (" " in cell.strip() or not cell.isascii())


def _has_gap(rows: Sequence[Row], index: int) -> bool:
    """Whether a blank row comes after this one."""
    return index + 1 < len(rows) and rows[index + 1][0] > rows[index][0] + 1


def _filled(cells: Sequence[str]) -> list[str]:
    return [cell.strip() for cell in cells if cell.strip()]


def _cells(rows: Sequence[Row]) -> list[str]:
    return [cell for _, cells in rows for cell in _filled(cells)]
