"""The public `Generator`: an exported model that writes a sentence from concepts."""

import logging
import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypedDict, Unpack

from ordo import shell
from ordo.concepts.export import GeneratorParts
from ordo.concepts.generations.constraints import Ban
from ordo.concepts.generations.request import PLAIN, Request
from ordo.concepts.generations.writer import open_writer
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
    """The concepts in the sentence's order, followed by any that it lacks."""
    sentence: str
    coverage: float
    """The share of the concepts that it has, from 0 to 100."""
    sense: float | None = None
    """The chance that it makes sense, from 0 to 1. None if the model has no critic."""


class LoadedGenerator:
    """A planner and a writer in memory, which both the API and the command use."""

    def __init__(
        self,
        parts: GeneratorParts,
        url: str | None,
        key_variable: str | None,
        device: str | None = None,
    ):
        self._lock = threading.Lock()
        with loading(parts.generator):
            settings = read_generator_settings(parts.generator)
            if settings.endpoint and (parts.exported or url or key_variable):
                endpoint = _confirmed_endpoint(settings.endpoint, url, key_variable)
                settings = settings.model_copy(update={"endpoint": endpoint})
            self._writer = open_writer(
                parts.generator, settings, parts.settings, parts.models, None, device, parts.critic
            )
            self._planner = (
                LoadedGenerator(parts.planner, url, key_variable, device)
                if parts.planner
                else Planner(read_plan_card(parts.plan).settings, parts.plan)
            )

    def answer(self, sets: list[list[str]], request: Request) -> list[list[Sentence]]:
        """Return each set's sentences, best first."""
        with self._lock:
            orders = sets if request.keep_order else self._plan(sets)
            rankings = self._writer.write(orders, request)
            chosen = [ranking.candidates[: request.count] for ranking in rankings]
            senses = self._senses([best.sentence for candidates in chosen for best in candidates])
        return [
            [
                Sentence(
                    concepts=list(map(untagged, candidate.order)),
                    sentence=candidate.sentence,
                    coverage=100 * candidate.coverage,
                    sense=senses.get(candidate.sentence),
                )
                for candidate in candidates
            ]
            for candidates in chosen
        ]

    def _senses(self, sentences: list[str]) -> dict[str, float]:
        if not self._writer.critic:
            return {}
        chances = self._writer.critic(sentences)
        return {text: round(chance, 2) for text, chance in zip(sentences, chances, strict=True)}

    def _plan(self, sets: list[list[str]]) -> list[list[str]]:
        if isinstance(self._planner, Planner):
            return list(map(self._planner.order, sets))
        # Under the strategy `generated`, another generator's sentence gives the order.
        return [
            sorted(concepts, key=lambda concept: draft.concepts.index(untagged(concept)))
            for concepts, (draft,) in zip(sets, self._planner.answer(sets, PLAIN), strict=True)
        ]


class Generator(Loadable[LoadedGenerator]):
    """Plans an order for a set of concepts, and writes a sentence with all of them.

    Threads may share one. Their calls take turns.
    """

    def __init__(self, model: LoadedGenerator):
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
        """Load an exported folder, a ready model or a hub repository: by default, `writer-large`.

        One that writes through a server needs its URL, and the environment variable with its key.
        """
        folder = open_export(path, "concepts")
        with loading(folder):
            parts = GeneratorParts.of_export(folder)
            generator = cls(LoadedGenerator(parts, endpoint, key_variable, device))
            generator._origin = Origin.of(
                path, folder, endpoint=endpoint, key_variable=key_variable, device=device
            )
        return generator

    def generate(
        self, concepts: Concepts, keep_order: bool = False, **style: Unpack[Style]
    ) -> Sentence:
        """Return the best sentence. With `keep_order`, it has the concepts in the order given."""
        return self.generate_batch([concepts], keep_order, **style)[0]

    def generate_batch(
        self, sets: Iterable[Concepts], keep_order: bool = False, **style: Unpack[Style]
    ) -> list[Sentence]:
        """Return the best sentence for each set."""
        return [sentences[0] for sentences in self.suggest_batch(sets, 1, keep_order, **style)]

    def generate_stream(
        self,
        sets: Iterable[Concepts],
        keep_order: bool = False,
        *,
        batch_size: int = 32,
        **style: Unpack[Style],
    ) -> Iterator[Sentence]:
        """Yield the best sentence for each of any number of sets, taking `batch_size` at a time."""
        request = _request(1, keep_order, False, **style)
        batches = batched(_parsed(sets, request.ban), batch_size)
        return (sentences[0] for batch in batches for sentences in self._answer(batch, request))

    def suggest(
        self,
        concepts: Concepts,
        count: int,
        keep_order: bool = False,
        *,
        varied: bool = False,
        **style: Unpack[Style],
    ) -> list[Sentence]:
        """Return up to `count` sentences, best first. `varied` ones differ in three words."""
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
        """Return up to `count` different sentences for each set."""
        request = _request(count, keep_order, varied, **style)
        return self._answer(list(_parsed(sets, request.ban)), request)

    def _answer(self, sets: list[list[str]], request: Request) -> list[list[Sentence]]:
        answers = self._model.answer(sets, request)
        for concepts, sentences in zip(sets, answers, strict=True):
            for written in sentences:
                for fault in request.faults(concepts, written.sentence):
                    logger.warning("the sentence %r %s", written.sentence, fault)
        return answers


def _request(count: int, keep_order: bool, varied: bool, **style: Any) -> Request:
    ban = Ban.parse(style.pop("avoid", None))
    return Request(count, keep_order, varied, ban=ban, **style)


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
    return (parse(f"concept set {number}", given) for number, given in enumerate(sets, 1))


def _confirmed_endpoint(
    stored: EndpointSettings, url: str | None, key_variable: str | None
) -> EndpointSettings:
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
