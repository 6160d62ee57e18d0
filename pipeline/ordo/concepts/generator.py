"""The public `Generator`: an exported model that writes a sentence from concepts."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from ordo.concepts.export import GeneratorParts
from ordo.concepts.generations.decoding import Decoder
from ordo.concepts.generations.writers import open_writer
from ordo.concepts.plans.stored import read_plan_card
from ordo.concepts.plans.strategies import Planner
from ordo.concepts.sets.parsing import parse_concepts
from ordo.errors import OrdoError

MAX_SENTENCES = 50

Concepts = str | Sequence[str]
"""A list of words or phrases, or text such as "dog frisbee catch" or "ice cream, cone"."""


@dataclass(frozen=True)
class Sentence:
    concepts: list[str]
    """In the sentence's order, and then any that it lacks."""
    sentence: str
    coverage: float
    """The share of the concepts that it has, from 0 to 100."""


class Generator:
    """Plans an order for a set of concepts, and writes a sentence with all of them."""

    def __init__(self, parts: GeneratorParts):
        self._writer = open_writer(parts.generator, parts.settings)
        planned = read_plan_card(parts.plan).settings
        self._planner = Generator(parts.planner) if parts.planner else Planner(planned, parts.plan)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Load a folder that `ordo export` wrote."""
        return cls(GeneratorParts.of_export(Path(path)))

    def generate(self, concepts: Concepts, keep_order: bool = False) -> Sentence:
        """The best sentence. With `keep_order`, it has the concepts in the order given."""
        return self.generate_batch([concepts], keep_order)[0]

    def generate_batch(self, sets: Iterable[Concepts], keep_order: bool = False) -> list[Sentence]:
        """The best sentence for each set."""
        return [found[0] for found in self.suggest_batch(sets, 1, keep_order)]

    def suggest(self, concepts: Concepts, count: int, keep_order: bool = False) -> list[Sentence]:
        """Up to `count` different sentences, best first."""
        return self.suggest_batch([concepts], count, keep_order)[0]

    def suggest_batch(
        self, sets: Iterable[Concepts], count: int, keep_order: bool = False
    ) -> list[list[Sentence]]:
        """Up to `count` different sentences for each set."""
        if isinstance(sets, str):
            raise OrdoError("a batch is a list of concept sets; for one set, use `generate`")
        if not 1 <= count <= MAX_SENTENCES:
            raise OrdoError(f"asked for {count} sentences; ask for 1 to {MAX_SENTENCES}")
        given = [parse_concepts(each, f"concept set {n}") for n, each in enumerate(sets, 1)]
        writer = self._writer
        if isinstance(writer, Decoder):
            writer = _adjusted(writer, count, keep_order)
        results = []
        for output in writer.write(given if keep_order else self._plan(given)):
            best = output.candidates[0]
            peers = [
                Sentence(each.order, each.sentence, 100 * each.coverage)
                for each in output.candidates
                if each.coverage >= best.coverage and (not keep_order or each.order == best.order)
            ]
            results.append(peers[:count])
        return results

    def _plan(self, sets: list[list[str]]) -> list[list[str]]:
        if isinstance(self._planner, Planner):
            return list(map(self._planner.order, sets))
        return [each.concepts for each in self._planner.generate_batch(sets)]


def _adjusted(decoder: Decoder, count: int, keep_order: bool) -> Decoder:
    settings = decoder.settings
    if keep_order:
        settings = settings.model_copy(update={"search": None, "input": "order", "guarantee": True})
    if count > 1:
        search = settings.search
        if search:
            search = search.model_copy(update={"drafts": max(search.drafts, 2 * count)})
        wider = {"beams": max(settings.beams, 2 * count), "search": search}
        settings = settings.model_copy(update=wider)
    return replace(decoder, settings=settings, in_order=keep_order)
