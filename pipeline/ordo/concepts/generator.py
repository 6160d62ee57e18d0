"""The public `Generator`: an exported model that writes a sentence from concepts."""

import logging
import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any, Self, TypedDict, Unpack

from ordo import shell
from ordo.concepts.export import GeneratorParts
from ordo.concepts.generations.bans import Ban
from ordo.concepts.generations.wishes import PLAIN, Request, Wishes
from ordo.concepts.generations.writer import open_writer, write
from ordo.concepts.generators.settings import EndpointSettings, read_generator_settings
from ordo.concepts.plans.plan import Planner
from ordo.concepts.plans.stored import read_plan_card
from ordo.concepts.sets.parsing import parse_concepts
from ordo.concepts.words.grammar import Tense
from ordo.concepts.words.lexicon import untagged
from ordo.errors import OrdoError, loading
from ordo.reading.streams import batched
from ordo.ready.find import open_export
from ordo.ready.origins import Loadable, Origin

Concepts = str | Sequence[str]
"""A list of words or phrases, or text such as "dog frisbee catch" or "ice cream, cone"."""

logger = logging.getLogger(__name__)


class Style(TypedDict, total=False):
    """What else may be asked of a sentence. A model meets it where it can, and else warns."""

    tense: Tense | None
    min_words: int | None
    max_words: int | None
    avoid: str | Sequence[str] | None


@dataclass(frozen=True)
class Sentence:
    concepts: list[str]
    """In the sentence's order, and then any that it lacks."""
    sentence: str
    coverage: float
    """The share of the concepts that it has, from 0 to 100."""
    sense: float | None = None
    """The chance that it makes sense, from 0 to 1. None if the model has no critic."""


class Model:
    """A planner and a writer, loaded: what the API and the command ask."""

    def __init__(
        self,
        parts: GeneratorParts,
        url: str | None,
        variable: str | None,
        device: str | None = None,
    ):
        self._turn = threading.Lock()
        with loading(parts.generator):
            own = read_generator_settings(parts.generator)
            if own.endpoint and (parts.exported or url or variable):
                own = own.model_copy(update={"endpoint": _named(own.endpoint, url, variable)})
            self._writer = open_writer(
                parts.generator, own, parts.settings, parts.models, None, device, parts.critic
            )
            self._planner = (
                Model(parts.planner, url, variable, device)
                if parts.planner
                else Planner(read_plan_card(parts.plan).settings, parts.plan)
            )

    def answer(self, sets: list[list[str]], request: Request) -> list[list[Sentence]]:
        with self._turn:
            outputs = write(self._writer, sets if request.keep_order else self._plan(sets), request)
            pools = [output.candidates[: request.count] for output in outputs]
            critic, texts = self._writer.critic, [x.sentence for pool in pools for x in pool]
            senses = (round(each, 2) for each in critic(texts)) if critic else repeat(None)
        return [
            [
                Sentence(list(map(untagged, x.order)), x.sentence, 100 * x.coverage, next(senses))
                for x in pool
            ]
            for pool in pools
        ]

    def _plan(self, sets: list[list[str]]) -> list[list[str]]:
        if isinstance(self._planner, Planner):
            return list(map(self._planner.order, sets))
        drafts = zip(sets, self._planner.answer(sets, PLAIN), strict=True)
        return [sorted(x, key=lambda each: y.concepts.index(untagged(each))) for x, (y,) in drafts]


class Generator(Loadable[Model]):
    """Plans an order for a set of concepts, and writes a sentence with all of them.

    Threads may share one. Their calls take turns.
    """

    def __init__(self, model: Model):
        self._model = model

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str] | None = None,
        *,
        endpoint: str | None = None,
        key_variable: str | None = None,
        device: str | None = None,
    ) -> Self:
        """Load an exported folder, a ready model or a hub repository. By default, `writer`.

        One that writes through a server needs its URL, and the environment variable with its key.
        """
        folder = open_export(path, "concepts")
        with loading(folder):
            generator = cls(Model(GeneratorParts.of_export(folder), endpoint, key_variable, device))
            generator._origin = Origin.of(
                path, folder, endpoint=endpoint, key_variable=key_variable, device=device
            )
        return generator

    def generate(
        self, concepts: Concepts, keep_order: bool = False, **style: Unpack[Style]
    ) -> Sentence:
        """The best sentence. With `keep_order`, it has the concepts in the order given."""
        return self.generate_batch([concepts], keep_order, **style)[0]

    def generate_batch(
        self, sets: Iterable[Concepts], keep_order: bool = False, **style: Unpack[Style]
    ) -> list[Sentence]:
        """The best sentence for each set."""
        return [found[0] for found in self.suggest_batch(sets, 1, keep_order, **style)]

    def generate_stream(
        self,
        sets: Iterable[Concepts],
        keep_order: bool = False,
        *,
        batch_size: int = 32,
        **style: Unpack[Style],
    ) -> Iterator[Sentence]:
        """The best sentence for any number of sets lazily, taking `batch_size` at a time."""
        request = _request(1, keep_order, False, **style)
        batches = batched(_parsed(sets, request.ban), batch_size)
        return (found[0] for batch in batches for found in self._answer(batch, request))

    def suggest(
        self,
        concepts: Concepts,
        count: int,
        keep_order: bool = False,
        *,
        varied: bool = False,
        **style: Unpack[Style],
    ) -> list[Sentence]:
        """Up to `count` different sentences, best first. `varied` ones differ in three words."""
        return self.suggest_batch([concepts], count, keep_order, varied=varied, **style)[0]

    def suggest_batch(
        self,
        sets: Iterable[Concepts],
        count: int,
        keep_order: bool = False,
        *,
        varied: bool = False,
        **style: Unpack[Style],
    ) -> list[list[Sentence]]:
        """Up to `count` different sentences for each set."""
        request = _request(count, keep_order, varied, **style)
        return self._answer(list(_parsed(sets, request.ban)), request)

    def _answer(self, sets: list[list[str]], request: Request) -> list[list[Sentence]]:
        answers = self._model.answer(sets, request)
        for concepts, found in zip(sets, answers, strict=True):
            for each in found:
                for fault in request.faults(concepts, each.sentence):
                    logger.warning("the sentence %r %s", each.sentence, fault)
        return answers


def _request(count: int, keep_order: bool, varied: bool, **style: Any) -> Request:
    ban = Ban.parse(style.pop("avoid", None))
    return Request(count, keep_order, varied, Wishes(**style), ban)


def _parsed(sets: Iterable[Concepts], ban: Ban) -> Iterator[list[str]]:
    def parse(place: str, given: Concepts) -> list[str]:
        items = list(given) if isinstance(given, Iterable) else [given]
        if not all(isinstance(item, str) for item in items):
            raise OrdoError(f"{place}: give text, or a list of words")
        concepts = parse_concepts(given if isinstance(given, str) else items, place)
        ban.check(concepts, place)
        return concepts

    if isinstance(sets, str) or not isinstance(sets, Iterable):
        raise OrdoError("a batch is a list of concept sets; for one set, use `generate`")
    return (parse(f"concept set {number}", each) for number, each in enumerate(sets, 1))


def _named(stored: EndpointSettings, url: str | None, key_variable: str | None) -> EndpointSettings:
    """A folder may be a stranger's, so it decides neither which secret is sent nor where."""
    if not url or (stored.key_variable and not key_variable):
        key = ["--key-variable", stored.key_variable] if stored.key_variable else []
        flags = shell.join("--endpoint", stored.masked_url, *key)
        raise OrdoError(
            "this model sends your concepts, and any key, to a server; if you trust it, pass "
            f"{flags!a} (in Python, endpoint= and key_variable=)"
        )
    named = {"url": url, "key_variable": key_variable}
    return EndpointSettings.parse(stored.model_dump() | named, "the endpoint")
