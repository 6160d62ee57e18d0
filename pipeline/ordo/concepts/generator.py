"""The public `Generator`: an exported model that writes a sentence from concepts."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from ordo.concepts.decoding import Decoder
from ordo.concepts.export import CARD
from ordo.concepts.generation_settings import GenerationSettings
from ordo.concepts.parsing import parse_concepts
from ordo.concepts.planners import Planner
from ordo.concepts.plans import read_plan_card
from ordo.concepts.writers import Writer, open_writer
from ordo.errors import OrdoError
from ordo.files.cards import read_card

MAX_SENTENCES = 50

Concepts = str | Sequence[str]
"""A list of words or phrases, or text such as "dog frisbee catch" or "ice cream, cone"."""

_Plan = Callable[[list[list[str]]], list[list[str]]]


@dataclass(frozen=True)
class Sentence:
    concepts: list[str]
    """In the sentence's order, and then any that it lacks."""
    sentence: str
    coverage: float
    """The share of the concepts that it has, from 0 to 100."""


class Generator:
    """Plans an order for a set of concepts, and writes a sentence with all of them."""

    def __init__(self, plan: _Plan, writer: Writer):
        self._plan, self._writer = plan, writer

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Load a folder that `ordo export` wrote."""
        folder = Path(path)
        if not (folder / CARD).is_file() or not (folder / "generator").is_dir():
            raise OrdoError(f"{folder} is not an exported generator; make one with `ordo export`")
        settings = GenerationSettings.parse(
            read_card(folder / CARD)["settings"], str(folder / CARD)
        )
        writer = open_writer(folder / "generator", settings)
        planned = read_plan_card(folder / "plan").settings
        if planned.strategy == "generated":
            first = cls.load(folder / "plan" / "generation")
            return cls(lambda sets: [each.concepts for each in first.generate_batch(sets)], writer)
        planner = Planner(planned, folder / "plan")
        return cls(lambda sets: list(map(planner.order, sets)), writer)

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
