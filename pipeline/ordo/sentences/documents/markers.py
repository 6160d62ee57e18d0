"""The numbers and bullets of a list. They would give its order away, so no model sees them."""

import re
from collections.abc import Sequence

MARKER = re.compile(
    r"\s*(?:(?:\*\*)?(?i:step\s*)?[(\[]?(\d{1,3})"
    r"(?:(?:[.):\]]| -)(?:\*\*)?\s+|[.)](?=[A-Z])|\u3001)"
    r"|\(?([a-zA-Z])[.)]\s+|[-*+\u2022\u2023\u25e6]\s+)(?=\S)"
)


def marker_number(match: re.Match[str]) -> int:
    """From 1 for `1.` and `a)`, and 0 for a bullet."""
    return int(match[1]) if match[1] else ord(match[2].lower()) - 96 if match[2] else 0


def is_list(texts: Sequence[str]) -> bool:
    """Whether the marked ones count up, in any order, or all have one kind of marker."""
    found = [match for match in map(MARKER.match, texts) if match]
    if len(found) < 2:
        return False
    numbers = sorted(map(marker_number, found))
    counted = numbers == list(range(numbers[0], numbers[0] + len(found)))
    if len(found) < len(texts) or any(match[2] for match in found):
        return counted and numbers[0] == 1  # `J. Roe came` and `3. Mai` are no items.
    return counted or numbers[0] <= 1


def set_aside(texts: list[str]) -> tuple[list[str], list[str]]:
    """The marker for each place, counting up, and the texts without them."""
    if not is_list(texts):
        return [""] * len(texts), texts
    found = list(map(MARKER.match, texts))
    marked = list(filter(None, found))
    restarts = len(set(map(marker_number, marked))) < len(marked)
    rising = iter(marked if restarts else sorted(marked, key=marker_number))
    bare = [
        text[match.end() :] if match else text for text, match in zip(texts, found, strict=True)
    ]
    return [next(rising)[0] if match else "" for match in found], bare


def list_items(lines: Sequence[str]) -> tuple[list[str], list[str]] | None:
    """If the lines are a list, its heading's lines and its items, which may run over several."""
    first = next((index for index, line in enumerate(lines) if MARKER.match(line)), len(lines))
    items: list[str] = []
    for line in lines[first:]:
        if items and runs_on(line, items[-1]):
            items[-1] += "\n" + line
        else:
            items.append(line)
    if all(re.fullmatch(r"\s*#.*|.*:\s*|[^.!?]{1,80}", line) for line in lines[:first]):
        return (list(lines[:first]), items) if is_list(items) else None
    return ([], [*lines[:first], *items]) if is_list([*lines[:first], *items]) else None


def runs_on(line: str, item: str) -> bool:
    """Whether a line is more of the item above it."""
    return (line[0].islower() and not MARKER.match(line)) or _indent(line) > _indent(item) + 1


def _indent(line: str) -> int:
    return len(line.expandtabs()) - len(line.expandtabs().lstrip())
