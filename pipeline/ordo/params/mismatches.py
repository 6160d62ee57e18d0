"""Entries that are each valid, but do not fit those that they name."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ordo.params.schema import Params

Fault = tuple[str, str]
"""The key, and what is wrong with it."""


def mismatches(params: "Params") -> Iterator[Fault]:
    for check in (_embeddings, _concept_sets, _generators, _generations):
        yield from check(params)


def _embeddings(params: "Params") -> Iterator[Fault]:
    for name, orderer in params.orderers.items():
        for node, used in orderer.embeddings.used().items():
            slot, embedding = f"orderers.{name}.embeddings.{node}", params.embeddings[used]
            if embedding.corpus != orderer.corpus:
                yield slot, f"{used} is of the corpus {embedding.corpus}, not {orderer.corpus}"
            if embedding.node != node:
                yield slot, f"{used} holds {embedding.node} nodes"
            if orderer.reads_tokens and not embedding.keep_tokens:
                yield slot, f"crossread reads tokens; set embeddings.{used}.keep_tokens to true"


def _concept_sets(params: "Params") -> Iterator[Fault]:
    for key in params.keys("plans", "generators", "generations"):
        ours = params.entry(key).sets
        for slot, named in params.named_by(key).items():
            # A generator may write for other sets than it was trained on.
            if named.table in ("plans", "generations") and params.entry(named).sets != ours:
                yield f"{key}.{slot}", f"{named.name} is of other concept sets than {ours}"


def _generators(params: "Params") -> Iterator[Fault]:
    for name, generator in params.generators.items():
        strategy = params.plans[generator.plan].strategy
        if strategy == "generated":
            yield f"generators.{name}.plan", "a generated plan has no orders for the training sets"


def _generations(params: "Params") -> Iterator[Fault]:
    for name, generation in params.generations.items():
        key, generator = f"generations.{name}", params.generators[generation.generator]
        reads_sets = generation.search or generation.input == "set"
        if generator.endpoint and (reads_sets or generation.guarantee):
            yield key, "an endpoint takes no search, no guarantee and no `input: set`"
        elif reads_sets and not generator.examples.unordered:
            cure = f"set generators.{generation.generator}.examples.unordered above 0"
            yield key, f"shows a set to a generator that is trained on orders alone; {cure}"
