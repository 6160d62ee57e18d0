"""Concept sets in lines and rows that have no header: word lists, and flash cards."""

import html
import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from ordo.concepts.sets.parsing import Row, parse_concepts
from ordo.concepts.words.alignment import mentioned, words
from ordo.concepts.words.grammar import FUNCTION_WORDS
from ordo.errors import OrdoError
from ordo.reading.cells import ends_sentence, filled, is_text, share
from ordo.reading.forms import FRONT_MATTER
from ordo.reading.records import Record

# These stand between a set and its sentence. A colon or a dash may be a sentence's own.
_SURE_MARK = re.compile(r"\s{0,9}(?:=+>?|-{1,9}>|\u2192|\|\|+)\s*")
MARK = re.compile(_SURE_MARK.pattern + r"|\s{0,9}(?::\s|\uff1a)\s*|\s{1,9}[-|\u2013\u2014]+\s+")
_SEPARATOR = re.compile(r"[,;|#]| / ")

_BULLET = re.compile(
    r"(?:[-*+>\u2013]\s+|[\u2022\u2023\u25aa\u25cf\u25e6\u2610]\s*|\[[ xX]\]\s+"
    r"|\(?(?:\d{1,4}|[a-zA-Z])[.)](?:\s+|$))*"
)
_DECORATION = re.compile(r"\*+|__|`| ?\((?:n|v|adj|adv|noun|verb|adjective|adverb)\.?\)")
_HEADING = re.compile(r"#+ .*|[^\w]+|.*:[\s_*.]*")
_UNDERLINE = re.compile(r"[-=|: ]*[-=]{3}[-=|: ]*")
_SECTION = re.compile(
    r"(?i)(?:week|unit|lesson|list|set|term|chapter|day|grade|year|level|group|module|part)"
    r" ?(?:\d+[a-z]?|(?-i:[A-Z]))\b|(?-i:[A-Z])\w*(?:'s)?(?: \w+)* (?:words|vocabulary|list)$"
)
_ANKI = re.compile(r"(?m)^#(?:separator|html):")
_ANKI_COLUMN = re.compile(r"(?m)^#(?:guid|notetype|deck|tags) column:(\d+)")
_ANKI_MARKUP = re.compile(r"<[^<>]*>|\[sound:[^\]]*\]")

_CURE = (
    "choose a column with --columns 1, start the file with a header that names `concepts` and "
    "`reference`, or pass over the line with --skip-bad"
)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class WordList:
    """What the first lines of a file show about all of them."""

    column: int | None
    """The cell that holds the words, if the others do not."""
    has_cards: bool
    """Whether a line is a term and its definition."""
    has_marks: bool
    """Whether most sets have bullets, labels or commas, so that a line with none is a heading."""
    has_titles: bool
    """Whether a line may be a title. It is false if the user said that every line is data."""
    passed_over: frozenset[int]
    """The numbers of the underlined headings, and of the lines of any front matter."""

    @classmethod
    def study(cls, sample: Sequence[Record], column: int | None, header: bool | None) -> Self:
        """Study a file's first lines. `column` is any that the user chose, counted from 0."""
        lines = {record.line: "\t".join(filled(record.values)) for record in sample}
        start = sample[0].file.start[:1000]
        passed_over = {
            number for number in lines if _UNDERLINE.fullmatch(lines.get(number + 1, ""))
        }
        if front_matter := FRONT_MATTER.match(start):
            passed_over.update(range(1, front_matter[0].count("\n") + 2))
        body = [
            record
            for record in sample
            if record.line not in passed_over
            and not _HEADING.fullmatch(lines[record.line])
            and not _SECTION.fullmatch(lines[record.line])
        ]
        has_marks = share(_is_marked, (lines[record.line] for record in body)) >= 0.5
        rows = [_sides(record) for record in body]
        has_terms_first = bool(_ANKI.match(start)) or _are_cards(rows)
        has_cards = has_terms_first or _are_reversed_cards(rows)
        if has_cards and column is None:
            metadata = {int(number) - 1 for number in _ANKI_COLUMN.findall(start)}
            column = min(set(range(len(metadata) + 1)) - metadata) if has_terms_first else 1
            logger.info(
                "%s: read as flash cards, with terms in column %d; to choose, pass --columns N",
                sample[0].file,
                column + 1,
            )
        pairs = (re.fullmatch(r"[^\t]+\t\w+(?: \w+)?", lines[record.line]) for record in body)
        if column is None and body and all(pairs):
            cure = "if they are flash cards, pass --columns 1"
            logger.info("%s: both cells of a row are read as concepts; %s", sample[0].file, cure)
        return cls(column, has_cards, has_marks, header is not False, frozenset(passed_over))

    def read(self, record: Record) -> Row | None:
        """Read a line or a row as a set and any sentences. A heading gives None."""
        cells = _cells(record)
        if not cells or record.line in self.passed_over or self._is_heading(record, cells):
            return None
        if self.column is not None:
            return self._read_column(record, self.column)
        if len(cells) == 1:
            if pair := with_sentence(cells[0]):
                return Row.parse(pair[0], [pair[1]], record.place)
            return _set_alone(_less_label(cells[0]), record.place)
        first, *rest = cells[1:] if _is_label(cells[0], cells[1:]) else cells
        if not any(map(is_text, rest)):
            return _set_alone([_less_label(first), *rest] if rest else first, record.place)
        if all(" " in cell for cell in rest):
            return Row.parse(first, rest, record.place)
        raise _unclear(record.place)

    def _is_heading(self, record: Record, cells: list[str]) -> bool:
        line = "\t".join(filled(record.values)).rstrip(",;")
        if _HEADING.fullmatch(line) and "\t" not in line:
            return True
        if len(cells) > 1 or _SEPARATOR.search(cells[0]):
            return False
        if _SECTION.fullmatch(cells[0]):
            return True
        if (
            not self.has_titles
            or not cells[0][0].isupper()
            or _is_marked(line)
            or ends_sentence(line)
        ):
            return False
        is_title = bool(self.has_marks or _SECTION.match(cells[0]) or _is_phrase(cells[0]))
        if is_title:
            cure = "if not, pass --no-header"
            logger.info("%s: `%.40s` is read as a heading; %s", record.place, line, cure)
        return is_title

    def _read_column(self, record: Record, column: int) -> Row:
        """Read one column as the set, and any sentences to its right as references."""
        sides = _sides(record)
        if column >= len(sides) or not sides[column]:
            raise OrdoError(f"{record.place}: nothing in column {column + 1}; check --columns")
        text = " ".join(html.unescape(_ANKI_MARKUP.sub(" ", sides[column])).split())
        if self.has_cards and not _SEPARATOR.search(text):  # A term is one concept: `give up`.
            row = _set_alone([re.sub(r"^(?:to|an?|the) ", "", text)], record.place)
        else:
            row = _set_alone(text, record.place)
        examples = [side for side in sides[column + 1 :] if is_text(side) and ends_sentence(side)]
        return Row.parse(row.concepts, examples, record.place)


def with_sentence(line: str, sure: bool = True) -> tuple[str, str] | None:
    """Cut apart the concepts and the sentence of a line like `kite run = A girl runs with a kite.`

    Unless the mark is `sure` to mean that, the sentence must have most of the concepts.
    """
    for mark in MARK.finditer(line[:500]):
        left = line[: mark.start()].strip()
        right = line[mark.end() :].strip()
        if not left or not is_text(right) or (MARK.search(right) and not ends_sentence(right)):
            continue
        if sure and _SURE_MARK.fullmatch(mark[0]):
            return left, right
        with suppress(OrdoError):
            concepts = parse_concepts(left, "")
            if 2 * len(mentioned(concepts, right)) > len(concepts) > 1:
                return left, right
    return None


def _cells(record: Record) -> list[str]:
    """Return the filled cells, less any bullet and bold. A Markdown table's row has cells too."""
    cells = filled(record.values)
    if len(cells) == 1 and cells[0].startswith("|"):
        cells = filled(cells[0].split("|"))
    if cells:
        first = _BULLET.sub("", cells[0], count=1).rstrip(",;")
        cells[0] = first if with_sentence(first) else _DECORATION.sub("", first)
    return filled(cells)


def _sides(record: Record) -> list[str]:
    """Return a row's cells, or a line's two sides, as in `weary - very tired`."""
    if len(record.values) > 1:
        return [_DECORATION.sub("", cell).strip() for cell in record.values]
    cells = _cells(record)
    if len(cells) != 1:
        return cells
    mark = MARK.search(cells[0]) or re.search(r"[,;](?=\S)(?!.*[,;]\S)", cells[0])
    return [cells[0][: mark.start()], cells[0][mark.end() :]] if mark else cells


def _are_cards(rows: Sequence[list[str]]) -> bool:
    """Tell terms and their definitions from sets and their sentences, and from labelled sets."""

    def is_card(sides: list[str]) -> bool:
        term, definition = sides[:2]
        is_phrase = any(map(_is_phrase, _SEPARATOR.split(definition)))
        return is_phrase and not _is_label(term, []) and not mentioned([term], definition)

    pairs = [sides for sides in rows if len(sides) > 1 and sides[0]]
    has_terms = (
        share(lambda sides: re.fullmatch(r"(?:to |an? |the )?[\w'-]+", sides[0]), pairs) >= 0.5
    )
    return has_terms and 3 * sum(map(is_card, pairs)) >= len(rows)


def _are_reversed_cards(rows: Sequence[list[str]]) -> bool:
    """Tell cards whose definition comes first, and whose term is all that follows."""
    return all(len(sides) == 2 for sides in rows) and _are_cards([sides[::-1] for sides in rows])


def _is_phrase(text: str) -> bool:
    """Tell several words with a function word among them."""
    return " " in text.strip() and not FUNCTION_WORDS.isdisjoint(words(text))


def _is_marked(line: str) -> bool:
    """Tell whether a line has a bullet, or anything but spaces between its words."""
    bullet = _BULLET.match(line)
    return bool(
        (bullet and bullet[0]) or "\t" in line or _SEPARATOR.search(line) or MARK.search(line)
    )


def _is_label(cell: str, rest: Sequence[str]) -> bool:
    """Tell a row's id, or a label such as `Week 1` or `Animals`, from a concept."""
    is_before_sentence = len(rest) == 1 and ends_sentence(rest[0])
    is_before_list = len(rest) == 1 and "," in rest[0] and not _is_phrase(rest[0])
    is_named = cell.isdigit() or (cell[:1].isupper() and is_before_list)
    is_section = _SECTION.match(cell) and not MARK.search(cell)
    return bool(is_section) or (is_named and not is_before_sentence)


def _less_label(line: str) -> str:
    """Drop `Week 1:` or `Animals:` from before a list of words."""
    marks = list(MARK.finditer(line))
    if not marks:
        return line
    label = line[: marks[-1].start()]
    rest = line[marks[-1].end() :]
    is_list = _SEPARATOR.search(rest) and not _SEPARATOR.search(label)
    is_named = label[:1].isupper() and ":" in marks[-1][0]
    return rest if is_list or is_named or _is_label(label, []) else line


def _set_alone(given: str | list[str], place: str) -> Row:
    """Read concepts, unless they look like the words of a sentence."""
    if isinstance(given, str) and (MARK.search(given.replace("|", "")) or _is_sentence(given)):
        raise _unclear(place)
    row = Row.parse(given, [], place)
    for concept in row.concepts:
        is_list = "," in concept and _is_phrase(concept)
        is_long = concept.count(" ") > (3 if ends_sentence(concept) else 5)
        if is_list or is_long or _SURE_MARK.fullmatch(concept):
            raise _unclear(place)
    return row


def _is_sentence(text: str) -> bool:
    """Tell a sentence or a definition. `dog frisbee catch throw park.` is a set all the same."""
    is_definition = re.fullmatch(r"(?:to|an?|the)(?: [\w'-]+){2,}", text)
    return bool(is_definition) or (ends_sentence(text) and text.count(" ") > 3 and _is_phrase(text))


def _unclear(place: str) -> OrdoError:
    return OrdoError(f"{place}: cannot tell concepts from sentences; {_CURE}")
