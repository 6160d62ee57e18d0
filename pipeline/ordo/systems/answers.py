"""Ask a system for its answers, check them, and name the system and the item in any error.

A system is any object with `order`, `score` or `write`, and perhaps `fit`. docs/systems.md has the
protocol.
"""

import importlib
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from collections.abc import Set as AbstractSet
from contextlib import contextmanager
from dataclasses import dataclass
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np

from ordo.artifacts.splits import HELD_OUT, Split
from ordo.errors import OrdoError, explain
from ordo.permutations.best import best_order
from ordo.permutations.scores import OrderScores
from ordo.permutations.topological import topological_order
from ordo.systems.settings import Decoder

ORDER = ("order", "score")
WRITE = ("write",)
"""The methods that can do each task. The first that a system has is used."""

BATCH = 32
_DECODERS = {"best": best_order, "topological": topological_order}


@dataclass(frozen=True)
class Answer:
    """A system's checked answer to one document or concept set."""

    order: list[int] | None = None
    """Indices into the items, first to last."""
    sentence: str | None = None
    confidence: float | None = None
    repaired: bool | None = None
    """Whether the system mended its own reply. None for a system that does not say."""

    def arranged(self, items: Sequence[str]) -> list[str]:
        """Return the items that were asked about, in this answer's order."""
        return [items[index] for index in self.order or ()]


def count_repairs(answers: Mapping[str, Sequence[Answer]]) -> dict[str, dict[Split, int]]:
    """Return the field `repairs` of scores.json, or nothing for a system that does not say."""
    if all(answer.repaired is None for split in answers.values() for answer in split):
        return {}
    counts = {split: sum(bool(answer.repaired) for answer in answers[split]) for split in HELD_OUT}
    return {"repairs": counts}


def find_method(system: object, task: Sequence[str]) -> str | None:
    """Return the name of the method that does a task, in its batch form if there is one."""
    names = [name + suffix for name in task for suffix in ("_batch", "")]
    return next((name for name in names if callable(getattr(system, name, None))), None)


@contextmanager
def blaming(name: str, place: str) -> Iterator[None]:
    """Turn what a system's own code raises into one line, with the place in that code."""
    try:
        yield
    except (Exception, SystemExit) as error:
        cause = explain(error) if isinstance(error, OrdoError | OSError) else None
        if cause is None:
            text = str(error).strip().partition("\n")[0]
            cause = f"{type(error).__name__}: {text}".removesuffix(": ") + _raised_at(error)
        raise OrdoError(f"the system {name}, {place}: {cause}") from error


def _raised_at(error: BaseException) -> str:
    """Name the innermost line of the file in which the system's code was entered."""
    frames = traceback.extract_tb(error.__traceback__)
    ordos_files = (str(Path(__file__).parent), importlib.__file__, "<")
    system_frames = [frame for frame in frames if not frame.filename.startswith(ordos_files)]
    if not system_frames:
        return ""
    entered = system_frames[0].filename
    innermost = [frame for frame in system_frames if frame.filename == entered][-1]
    return f" (at {innermost.filename}:{innermost.lineno})"


class Asker:
    """Asks one system to do one task, and checks its answers."""

    def __init__(self, system: Any, name: str, task: Sequence[str], decoder: Decoder = "best"):
        method = find_method(system, task)
        if method is None:
            raise OrdoError(f"the system {name} needs a method called {' or '.join(task)}")
        if decoder not in _DECODERS:
            raise OrdoError(f"the decoder is {decoder!r}; use {' or '.join(_DECODERS)}")
        self.system = system
        self.name = name
        self.method = method
        self.batched = method.endswith("_batch")
        self._decode = _DECODERS[decoder]

    def fit(self, train: Sequence[Sequence[str]], valid: Sequence[Sequence[str]]) -> None:
        with blaming(self.name, "in fit"):
            self.system.fit(train, valid)

    @property
    def trainable(self) -> bool:
        return callable(getattr(self.system, "fit", None))

    def batches(self, count: int) -> list[range]:
        """Cut the indices of `count` questions into those that the system takes in one call."""
        size = BATCH if self.batched else 1
        return [range(start, min(start + size, count)) for start in range(0, count, size)]

    def ask(self, questions: Sequence[Sequence[str]], batch: range, what: str) -> list[Answer]:
        """Answer one batch of `questions`. `what` names one of them, as in "test document"."""

        def place(index: int) -> str:
            return f"on {what} {index + 1} ({_sample(questions[index])})"

        # The system gets copies, since it may use up or rearrange its argument.
        asked = [list(questions[index]) for index in batch]
        call = getattr(self.system, self.method)
        if self.batched:
            with blaming(self.name, f"on {what}s {batch.start + 1} to {batch.stop}"):
                replies = list(call(asked))
                if len(replies) != len(batch):
                    raise OrdoError(f"{self.method} gave {len(replies)} answers to {len(batch)}")
        else:
            with blaming(self.name, place(batch.start)):
                replies = [call(asked[0])]
        answers = []
        for index, reply in zip(batch, replies, strict=True):
            with blaming(self.name, place(index)):
                answers.append(self._checked(reply, len(questions[index])))
        return answers

    def ask_all(self, questions: Sequence[Sequence[str]], what: str) -> list[Answer]:
        batches = self.batches(len(questions))
        return [answer for batch in batches for answer in self.ask(questions, batch, what)]

    def _checked(self, reply: Any, size: int) -> Answer:
        if self.method.startswith("write"):
            return Answer(sentence=_sentence(reply))
        if self.method.startswith("score"):
            return Answer(_decoded(reply, size, self._decode))
        repaired = getattr(reply, "repaired", None)
        return Answer(
            _permutation(getattr(reply, "order", reply), size),
            confidence=_confidence(getattr(reply, "confidence", None)),
            repaired=None if repaired is None else bool(repaired),
        )


def _sample(items: Sequence[str]) -> str:
    text = " | ".join(items)
    return repr(text if len(text) <= 60 else f"{text[:60]}...")


def _as_lists(reply: Any) -> Any:
    """Turn an array or a tensor, on any device, into lists and numbers, at any depth."""
    if hasattr(reply, "tolist"):
        return reply.tolist()
    # These can be iterated over, but they are no sequence of values that the system put in order.
    if isinstance(reply, str | bytes | Mapping | AbstractSet) or not isinstance(reply, Iterable):
        return reply
    return [_as_lists(value) for value in reply]


def _permutation(reply: Any, size: int) -> list[int]:
    order = _as_lists(reply)
    are_indices = isinstance(order, list) and all(isinstance(index, Integral) for index in order)
    if not are_indices or sorted(order) != list(range(size)):
        raise OrdoError(
            f"order returned {order!r:.80}; return each of the indices 0 to {size - 1} once"
        )
    return [int(index) for index in order]


def _decoded(reply: Any, size: int, decode: Callable[[OrderScores], list[int]]) -> list[int]:
    """Check the matrix that `score` returned, and decode it."""
    rows = _as_lists(reply)
    wanted = f"return {size} rows of {size} numbers"
    try:
        matrix = np.array(rows, dtype=float)
    except (TypeError, ValueError):
        raise OrdoError(f"score returned {rows!r:.80}; {wanted}") from None
    if matrix.shape != (size, size):
        got = f"the shape {matrix.shape}" if matrix.shape else repr(rows)
        raise OrdoError(f"score returned {got}; {wanted}")
    np.fill_diagonal(matrix, 0)
    for i, j in np.argwhere(~np.isfinite(matrix)):
        raise OrdoError(f"score returned {matrix[i, j]} at [{i}][{j}]; return finite numbers")
    return decode(OrderScores.of(matrix))


def _confidence(value: Any) -> float | None:
    value = _as_lists(value)
    if value is None:
        return None
    if not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise OrdoError(f"its confidence is {value!r:.40}; give a number from 0 to 1")
    return float(value)


def _sentence(reply: Any) -> str:
    sentence = getattr(reply, "sentence", reply)
    if not isinstance(sentence, str):
        raise OrdoError(f"write returned {sentence!r:.80}; return a string")
    # A run's test.txt has a line for each sentence.
    return " ".join(sentence.split())
