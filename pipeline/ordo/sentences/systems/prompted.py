"""A prompted language model as an orderer: it reads numbered sentences and replies with numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pydantic import NonNegativeInt, PositiveInt

from ordo.artifacts.digests import digest
from ordo.endpoints.client import Client
from ordo.endpoints.replies import Reply
from ordo.endpoints.settings import ServerSettings
from ordo.errors import OrdoError
from ordo.permutations.canonical import canonical_order

INSTRUCTION = (
    "These sentences of one text are shuffled. Give their numbers in the order of the original "
    "text, separated by commas. Use each number once, and write nothing else."
)

_LINE_START = re.compile(r"^ *(\d{1,4})[.)] +", re.MULTILINE)
_LABEL = re.compile(r"\[(\d{1,4})\]")
_NUMBER = re.compile(r"\d{1,4}")
_NUMBERS = re.compile(r"\d+(?:(?:[\s,;>→*`\"'\[\]()-]|and|then|[Ss]entence)+\d+)*")


class PromptedSettings(ServerSettings):
    """A language model behind a server, which is asked to order numbered sentences."""

    shots: NonNegativeInt = 0
    """How many training documents are shown first, each with its answer."""
    seed: NonNegativeInt = 0
    """The seed that draws the shots, and the order in which sentences are listed."""
    instruction: str = INSTRUCTION
    """What follows the numbered sentences."""
    max_tokens: PositiveInt = 256
    """The longest reply. Raise it for documents of over 60 sentences, or if your instruction asks
    for reasons."""


@dataclass(frozen=True)
class PromptedOrder:
    """The order that a reply gives, as indices from 0."""

    order: list[int]
    repaired: bool
    """Whether the reply was not a permutation as it came."""


class PromptedOrderer:
    """A system that asks a server. It keeps the replies in the folder `replies`, if given."""

    def __init__(self, settings: PromptedSettings, replies: Path | None = None):
        self.settings = settings
        self._client = Client(settings, replies)
        self._shots: list[dict[str, str]] = []

    def fit(self, train: Sequence[Sequence[str]], valid: Sequence[Sequence[str]]) -> None:
        """Draw the shots from `train`, whose documents are in their true order."""
        documents = [list(document) for document in train if len(document) > 1]
        if len(documents) < self.settings.shots:
            raise OrdoError(
                f"shots is {self.settings.shots}, but only {len(documents)} training documents "
                "have several sentences; lower it"
            )
        documents.sort(key=lambda document: digest(self.settings.seed, document))
        self._shots = []
        for document in documents[: self.settings.shots]:
            shown = self._shuffle(document)
            numbers = [str(shown.index(place) + 1) for place in range(len(document))]
            self._shots.append(self._question([document[place] for place in shown]))
            self._shots.append({"role": "assistant", "content": ", ".join(numbers)})

    def order(self, items: Sequence[str]) -> PromptedOrder:
        if self.settings.shots and not self._shots:
            raise OrdoError("shots come from training documents; call `fit` first")
        if len(items) < 2:
            return PromptedOrder(list(range(len(items))), repaired=False)
        shown = self._shuffle(items)
        messages = [*self._shots, self._question([items[index] for index in shown])]
        read = partial(read_answer, count=len(items))
        answer = self._client.ask({"messages": messages}, self.settings.max_tokens, read)
        return PromptedOrder([shown[place] for place in answer.order], answer.repaired)

    def _shuffle(self, sentences: Sequence[str]) -> list[int]:
        """Shuffle by content alone, so that the input's order cannot reach the model."""
        return canonical_order(sentences, str(self.settings.seed))

    def _question(self, sentences: Sequence[str]) -> dict[str, str]:
        lines = [f"[{number}] {' '.join(text.split())}" for number, text in enumerate(sentences, 1)]
        return {"role": "user", "content": "\n".join([*lines, "", self.settings.instruction])}


def read_answer(reply: Reply, count: int) -> PromptedOrder | None:
    """Read the order that a reply gives to `count` numbered sentences. None if it ends too soon.

    The repair rule: keep each sentence's first mention, drop numbers that name no sentence, and
    append the missing sentences in the order in which they were shown.
    """
    if reply.cut_off and not reply.answer:
        return None
    indices = [number - 1 for number in _find_numbers(reply.answer, count)]
    mentioned = [index for index in indices if 0 <= index < count]
    order = list(dict.fromkeys([*mentioned, *range(count)]))
    return PromptedOrder(order, repaired=order != indices)


def _find_numbers(text: str, count: int) -> list[int]:
    """Find the list of numbers that names the most sentences, and the last of equal lists.

    A reply that quotes the sentences has its list in their labels, or at the starts of its lines.
    """
    candidates = []
    line_starts = [int(number) for number in _LINE_START.findall(text)]
    # Lines that count up, as 1., 2., 3., give the ranks in a rewritten list and name no sentence.
    if line_starts != sorted(line_starts):
        candidates.append(line_starts)
    candidates.append([int(number) for number in _LABEL.findall(text)])
    for listed in _NUMBERS.findall(_LINE_START.sub("", text)):
        candidates.append([int(number) for number in _NUMBER.findall(listed)])
    valid = set(range(1, count + 1))
    return max(reversed(candidates), key=lambda numbers: len(valid.intersection(numbers)))
