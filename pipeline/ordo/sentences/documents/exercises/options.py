"""Read an exercise's options and its answer, which are written in the items' labels."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ordo.reading.cells import ends_sentence, key
from ordo.sentences.documents.exercises.parts import ANSWER, OPTION_NAME, Part, Role, has_words
from ordo.sentences.documents.markers import is_first, labels_in, read_order, style

_EXPLANATION = re.compile(r"(?i)[\W_]*(?:explanation|solution|sol)\b")


class Option(NamedTuple):
    """One of the answers that a question offers."""

    name: str
    """Its own label, such as `(1)`."""
    text: str
    order: list[int] | None
    """The items' indices, or None if the text does not give each label once."""
    item: int | None = None
    """The index of an item, if the text is just its label."""


def with_options(parts: Iterable[Part]) -> Iterator[Part]:
    """Give their roles to the options, and to the lines that continue an answer."""
    labels: set[str] = set()  # Those of the last list that had two items or more.
    open_list_labels: set[str] = set()
    above: Part | None = None
    explaining = False
    for part in parts:
        if part.role is Role.ANSWER:
            explaining = bool(_EXPLANATION.match(part.text))
        elif _opens_question(part):
            explaining = False
        role = part.role
        if explaining or _continues_answer(part, above):
            role = Role.ANSWER
        elif _is_options(part, labels, above):
            role = Role.OPTIONS
        elif part.marker and part.label:
            has_same_style = above and above.marker and style(above.marker) == style(part.marker)
            if not has_same_style or part.label.lower() in open_list_labels:
                open_list_labels = set()
            open_list_labels.add(part.label.lower())
            labels = open_list_labels if len(open_list_labels) > 1 else labels
        above = replace(part, role=role)
        yield above


def read_options(parts: Sequence[Part], labels: Sequence[str]) -> list[Option]:
    """Read the options among these parts."""
    rows = [_split_options(part.text) for part in parts if part.role is Role.OPTIONS]
    return [_option(name, text, labels) for row in rows for name, text in row]


def read_answer(parts: Sequence[Part], labels: Sequence[str]) -> Option | None:
    """Read the first answer line that gives an order, an option's name or an item's label."""
    options = {
        option_key(option.name): option for option in read_options(parts, labels) if option.name
    }
    for part in parts:
        keyword = ANSWER.match(part.text)
        if not keyword:
            continue
        text = re.sub(r"(?i)^\W*option\s*", "", part.text[keyword.end() :])
        text = re.split(r"\s(?:because|since|as|is)\b|\n", text)[0]
        answer = _option("", text, labels)
        name = option_key(text.partition(" ")[0])
        if not answer.order and name in options:
            return options[name]
        if answer.order or answer.item is not None:
            return answer
    return None


def _opens_question(part: Part) -> bool:
    opens_list = part.marker is not None and (is_first(part.marker) or part.label.isdigit())
    return part.role is Role.NUMBER or (part.opens_block and (part.instructs or opens_list))


def _continues_answer(part: Part, above: Part | None) -> bool:
    """Tell a line of labels under `Answers:`, as in a key at the end of a sheet."""
    if above is None or above.role is not Role.ANSWER or part.role is Role.NUMBER:
        return False
    return not has_words(part.text) and not ends_sentence(part.text)


def _is_options(part: Part, labels: set[str], above: Part | None) -> bool:
    """Tell whether a part is a row of options, under items that have these labels."""
    if part.role in (Role.NUMBER, Role.ANSWER):
        return False
    name, text = _split_options(part.text)[0]
    if name and above and above.role is Role.OPTIONS and len(text.split()) <= 4:
        previous = option_key(_split_options(above.text)[-1][0])
        if previous and ord(option_key(name)[-1]) == ord(previous[-1]) + 1:
            return True  # Such as `(e) None of these`.
    given = labels_in(_less_given_labels(text, labels), labels)
    if len(given) == 1:
        return bool(name) and given[0] in labels and not ends_sentence(text)
    # One label may be mistyped.
    if abs(len(given) - len(labels)) <= 1 and len(labels & {*given}) >= max(len(labels) - 1, 2):
        return True
    # An order of other labels shows that its items were not found.
    is_order = "".join(sorted(given)) in ("abc", "abcd", "abcde", "pqr", "pqrs", "pqrst")
    return bool(name) and text.isupper() and is_order


def _split_options(text: str) -> list[tuple[str, str]]:
    """Cut a row of options into each one's name and text. With no name, it is one option."""
    text = text.replace("**", "")
    first = OPTION_NAME.match(text)
    if not first or (" - " in first[0] and text.count(" - ") > 1):  # As in `Q - P - R`.
        return [("", text)]
    names = [first]
    for name in OPTION_NAME.finditer(text, first.end()):
        # `(B)` in `(a) (B) (A)` is no name, as it is not written as `(a)` is.
        if _shape(name[0]) == _shape(first[0]) and name[0] > names[-1][0]:
            names.append(name)
    ends = [*(name.start() for name in names[1:]), len(text)]
    return [
        (name[0].strip(), text[name.end() : end].strip().rstrip(",;"))
        for name, end in zip(names, ends, strict=True)
    ]


def _shape(name: str) -> list[str]:
    return list(map(unicodedata.category, name))


def option_key(name: str) -> str:
    """Spell an option's name as a person would type it: `a` for `(A)`, and 1 for a circled 1."""
    return key(unicodedata.normalize("NFKC", name))


def _option(name: str, text: str, labels: Sequence[str]) -> Option:
    known = [label.lower() for label in labels]
    order = _less_given_labels(text, labels)
    given = labels_in(order, known)
    item = known.index(given[0]) if len(given) == 1 and given[0] in known else None
    return Option(name, text, read_order(order, labels), item)


def _less_given_labels(text: str, labels: Collection[str]) -> str:
    """Drop S1 and S6 from an order of letters, such as `S1 Q P R S6`."""
    if next(iter(labels), "").isdigit():
        return text
    return re.sub(r"^S1|S\d$|\d", " ", text.strip())
