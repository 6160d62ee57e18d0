"""How concepts are shown to a generator: Table 5's formats, and the prompts of Table 4."""

from collections.abc import Sequence
from typing import Literal

from ordo.concepts.words.concept import untagged
from ordo.permutations.canonical import canonical

Format = Literal["spaces", "commas", "token", "prompt"]

ORDERING = "[ORDERING]"
PROMPT = "Generate a sentence containing all the concepts in the concept set:"
_ORDERED_PROMPT = (
    "Given a concept list: [{}], please generate a sentence that aligns the ordering of the "
    "concepts:"
)


def ordered_input(order: Sequence[str], form: Format) -> str:
    order = list(map(untagged, order))
    if form == "token":
        return f"{' '.join(canonical(order))} {ORDERING} {' '.join(order)} {ORDERING}"
    if form == "prompt":
        return f"{PROMPT} {' '.join(order)} ->"
    return (", " if form == "commas" else " ").join(order)


def unordered_input(concepts: Sequence[str], form: Format) -> str:
    """Marked as a set, so that one model can both choose an order and obey one."""
    order = canonical(list(map(untagged, concepts)))
    return f"set: {ordered_input(order, 'spaces' if form == 'token' else form)}"


def messages(order: Sequence[str], ordered: bool, sentence: str = "") -> list[dict[str, str]]:
    """For an endpoint and for hosted fine-tuning: the question and, if it is given, the answer."""
    listed = ", ".join(map(untagged, order))
    question = _ORDERED_PROMPT.format(listed) if ordered else f"{PROMPT} {listed}"
    turns = {"user": question, "assistant": sentence}
    return [{"role": role, "content": text} for role, text in turns.items() if text]
