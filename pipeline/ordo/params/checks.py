"""Read params, and refuse entries that are each valid but do not fit those that they name."""

from collections.abc import Iterator
from copy import deepcopy
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from ordo.artifacts.migrations import migrate_params
from ordo.errors import OrdoError
from ordo.params.pins import remove_pins
from ordo.params.schema import Params
from ordo.params.slots import RUN_TABLES, SLOTS, Key
from ordo.params.yaml import read_yaml
from ordo.settings import NONE, suggest

Fault = tuple[str, str]
"""The key, and what is wrong with it."""


def read_params(path: Path) -> Params:
    return check_params(read_yaml(path), str(path), path.parent)


def prepared(values: Any, folder: Path) -> Any:
    """A copy of the params of the workspace `folder`, in the current format and with no pins."""
    values = deepcopy(values)
    migrate_params(values, folder)
    remove_pins(values)
    return values


def check_params(values: Any, origin: str, folder: Path = Path()) -> Params:
    params = Params.parse(prepared(values, folder), origin)
    for check in (
        _names,
        _systems,
        _embeddings,
        _frozen_layers,
        _concept_sets,
        _generators,
        _generations,
        _language_models,
    ):
        for key, fault in check(params):
            raise OrdoError(f"{origin}: {key}: {fault}")
    return params


def _names(params: Params) -> Iterator[Fault]:
    needs = {key: params.named_by(key) for key in params.keys(*SLOTS)}
    for key, slots in needs.items():
        for slot, named in slots.items():
            if named.name not in (names := params.table(named.table)):
                cure = suggest(named.name, names, "add it")
                yield f"{key}.{slot}", f"{named.table} has no {named.name}; {cure}"
    try:
        TopologicalSorter({key: slots.values() for key, slots in needs.items()}).prepare()
    except CycleError as error:
        yield "these entries are made from each other", " -> ".join(map(str, error.args[1]))


def _systems(params: Params) -> Iterator[Fault]:
    folders: dict[tuple[str, str], Key] = {}
    for run in params.keys(*RUN_TABLES):
        first = folders.setdefault((RUN_TABLES[run.table], run.name), run)
        if first != run:
            yield str(run), f"{first} has that name too; give it another"
    for name, transfer in params.systems.transfers.items():
        if transfer.corpus == params.dataset(Key("orderings", transfer.ordering)).name:
            yield f"systems.transfers.{name}.corpus", "is its ordering's own; name another"


def _embeddings(params: Params) -> Iterator[Fault]:
    for name, orderer in params.orderers.items():
        for node, used in orderer.embeddings.used().items():
            slot, embedding = f"orderers.{name}.embeddings.{node}", params.embeddings[used]
            if embedding.corpus != orderer.corpus:
                yield slot, f"{used} is of the corpus {embedding.corpus}, not {orderer.corpus}"
            if embedding.node != node:
                yield slot, f"{used} holds {embedding.node} nodes"
            if embedding.held_out_only and not orderer.traits.from_text:
                yield slot, f"{used} has no training split; set its held_out_only to false"
            if orderer.reads_tokens and node == "sentence" and not embedding.keep_tokens:
                cure = f"set embeddings.{used}.keep_tokens to true"
                yield slot, f"{orderer.method} reads tokens; {cure}"


def _frozen_layers(params: Params) -> Iterator[Fault]:
    for name, orderer in params.orderers.items():
        if not orderer.tunes_stored:
            continue
        slot, used = f"orderers.{name}.embeddings.sentence", orderer.embeddings.sentence
        embedding, model = params.embeddings[used], orderer.encoders.sentence
        frozen = (orderer.tuning.depth or 0) - int(orderer.tuning.layers)
        if embedding.model != model:
            yield slot, f"{used} is of the model {embedding.model}, not the tuned {model}"
        if max(embedding.layers or [0]) != frozen:
            cure = f"set embeddings.{used}.layers to [{frozen}]"
            yield slot, f"tuning starts after layer {frozen}; {cure}"


def _concept_sets(params: Params) -> Iterator[Fault]:
    for key in params.keys("plans", "generators", "generations"):
        ours = params.entry(key).sets
        for slot, named in params.named_by(key).items():
            # A generator may write for other sets than it was trained on.
            if named.table in RUN_TABLES and params.entry(named).sets != ours:
                yield f"{key}.{slot}", f"{named.name} is of other concept sets than {ours}"


def _generators(params: Params) -> Iterator[Fault]:
    for name, generator in params.generators.items():
        if system := params.systems.plans.get(generator.plan):
            if system.held_out_only:
                cure = f"set systems.plans.{generator.plan}.held_out_only to false"
                yield f"generators.{name}.plan", f"has no orders for the training sets; {cure}"
        elif params.plans[generator.plan].strategy == "generated":
            yield f"generators.{name}.plan", "a generated plan has no orders for the training sets"


def _generations(params: Params) -> Iterator[Fault]:
    for name, generation in params.generations.items():
        key, generator = f"generations.{name}", params.generators[generation.generator]
        reads_sets = generation.search or generation.input == "set"
        judged = {generation.language_model, generation.critic} != {NONE}
        if not generator.traits.network and (reads_sets or generation.guarantee or judged):
            yield (
                key,
                "an endpoint takes no search, guarantee, language_model, critic or `input: set`",
            )
        elif reads_sets and not generator.examples.unordered:
            cure = f"set generators.{generation.generator}.examples.unordered above 0"
            yield key, f"shows a set to a generator that is trained on orders alone; {cure}"


def _language_models(params: Params) -> Iterator[Fault]:
    for key in params.keys("orderings", "generations"):
        if (model := params.named_by(key).get("language_model")) and params.named_by(model):
            yield f"{key}.language_model", "cannot lie in a source; give it a hub name or a folder"
