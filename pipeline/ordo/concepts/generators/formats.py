"""How concepts are shown to a generator: Table 5's formats, and Appendix C's prompt."""

from collections.abc import Sequence
from typing import Literal

from ordo.concepts.words.concept import spelled, untagged
from ordo.permutations.canonical import canonical

Format = Literal["spaces", "commas", "token", "prompt"]

ORDERING = "[ORDERING]"
PROMPT = "Generate a sentence containing all the concepts in the concept set:"


def ordered_input(order: Sequence[str], form: Format) -> str:
    order = list(map(spelled, order))
    if form == "token":
        return f"{' '.join(canonical(order))} {ORDERING} {' '.join(order)} {ORDERING}"
    if form == "prompt":
        return f"{PROMPT} {' '.join(order)} ->"
    return (", " if form == "commas" else " ").join(order)


def unordered_input(concepts: Sequence[str], form: Format) -> str:
    """Marked as a set, so that one model can both choose an order and obey one."""
    order = canonical(list(map(untagged, concepts)))
    return f"set: {ordered_input(order, 'spaces' if form == 'token' else form)}"
