"""Table 4's prompts as chat messages, for an endpoint and for hosted fine-tuning."""

from collections.abc import Sequence

from ordo.concepts.generators.formats import PROMPT
from ordo.concepts.words.concept import spelled

CHATS = "examples-chat.jsonl"

_ORDERED_PROMPT = (
    "Given a concept list: [{}], please generate a sentence that aligns the ordering of the "
    "concepts:"
)


def messages(order: Sequence[str], ordered: bool, sentence: str = "") -> list[dict[str, str]]:
    """The question and, if it is given, the answer."""
    listed = ", ".join(map(spelled, order))
    question = _ORDERED_PROMPT.format(listed) if ordered else f"{PROMPT} {listed}"
    turns = {"user": question, "assistant": sentence}
    return [{"role": role, "content": text} for role, text in turns.items() if text]
