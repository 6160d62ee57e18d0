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
    """Read and check a params file."""
    return check_params(read_yaml(path), str(path), path.parent)


def current_unpinned(values: Any, folder: Path) -> Any:
    """Return a copy of the params of the workspace `folder`, migrated and without pins."""
    values = deepcopy(values)
    migrate_params(values, folder)
    remove_pins(values)
    return values


def check_params(values: Any, origin: str, folder: Path = Path()) -> Params:
    """Parse params, and refuse the first fault. `origin` names them in the message."""
    params = Params.parse(current_unpinned(values, folder), origin)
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
    """Each slot must name an entry that exists, and no entry may be made from itself."""
    slots_by_key = {key: params.named_by(key) for key in params.keys(*SLOTS)}
    for key, slots in slots_by_key.items():
        for slot, named in slots.items():
            names = params.table(named.table)
            if named.name not in names:
                cure = suggest(named.name, names, "add it")
                yield f"{key}.{slot}", f"{named.table} has no {named.name}; {cure}"
    try:
        TopologicalSorter({key: slots.values() for key, slots in slots_by_key.items()}).prepare()
    except CycleError as error:
        cycle = error.args[1]
        yield "these entries are made from each other", " -> ".join(map(str, cycle))


def _systems(params: Params) -> Iterator[Fault]:
    """No two runs may share a folder, and a transfer must be to another corpus."""
    runs_by_folder: dict[tuple[str, str], Key] = {}
    for run in params.keys(*RUN_TABLES):
        first = runs_by_folder.setdefault((RUN_TABLES[run.table], run.name), run)
        if first != run:
            yield str(run), f"{first} has that name too; give it another"
    for name, transfer in params.systems.transfers.items():
        if transfer.corpus == params.dataset(Key("orderings", transfer.ordering)).name:
            yield f"systems.transfers.{name}.corpus", "is its ordering's own; name another"


def _embeddings(params: Params) -> Iterator[Fault]:
    """An orderer's embeddings must be of its corpus, and hold all that it reads."""
    for name, orderer in params.orderers.items():
        for node, used in orderer.embeddings.used().items():
            slot = f"orderers.{name}.embeddings.{node}"
            embedding = params.embeddings[used]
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
    """Where an encoder's frozen layers are stored, tuning must start just after them."""
    for name, orderer in params.orderers.items():
        if not orderer.tunes_stored:
            continue
        slot = f"orderers.{name}.embeddings.sentence"
        used = orderer.embeddings.sentence
        embedding = params.embeddings[used]
        tuned_model = orderer.encoders.sentence
        if embedding.model != tuned_model:
            yield slot, f"{used} is of the model {embedding.model}, not the tuned {tuned_model}"
        last_frozen = (orderer.tuning.depth or 0) - int(orderer.tuning.layers)
        if max(embedding.layers or [0]) != last_frozen:
            cure = f"set embeddings.{used}.layers to [{last_frozen}]"
            yield slot, f"tuning starts after layer {last_frozen}; {cure}"


def _concept_sets(params: Params) -> Iterator[Fault]:
    """The plan or generation that an entry follows must be of the same concept sets.

    A generator need not be: it may write for other sets than it was trained on.
    """
    for key in params.keys("plans", "generators", "generations"):
        sets = params.entry(key).sets
        for slot, named in params.named_by(key).items():
            if named.table in RUN_TABLES and params.entry(named).sets != sets:
                yield f"{key}.{slot}", f"{named.name} is of other concept sets than {sets}"


def _generators(params: Params) -> Iterator[Fault]:
    """A generator's plan must order the training sets."""
    for name, generator in params.generators.items():
        slot = f"generators.{name}.plan"
        if generator.plan in params.systems.plans:
            if params.systems.plans[generator.plan].held_out_only:
                cure = f"set systems.plans.{generator.plan}.held_out_only to false"
                yield slot, f"has no orders for the training sets; {cure}"
        elif params.plans[generator.plan].strategy == "generated":
            yield slot, "a generated plan has no orders for the training sets"


def _generations(params: Params) -> Iterator[Fault]:
    """A generation may ask only for what its generator can do."""
    for name, generation in params.generations.items():
        key = f"generations.{name}"
        generator = params.generators[generation.generator]
        shows_sets = generation.search or generation.input == "set"
        reranks = generation.language_model != NONE or generation.critic != NONE
        if not generator.traits.network and (shows_sets or generation.guarantee or reranks):
            refused = "search, guarantee, language_model, critic or `input: set`"
            yield key, f"an endpoint takes no {refused}"
        elif shows_sets and not generator.examples.unordered:
            cure = f"set generators.{generation.generator}.examples.unordered above 0"
            yield key, f"shows a set to a generator that is trained on orders alone; {cure}"


def _language_models(params: Params) -> Iterator[Fault]:
    """A stage fetches its language model itself, so it cannot wait for a source's download."""
    for key in params.keys("orderings", "generations"):
        model = params.named_by(key).get("language_model")
        if model and params.named_by(model):
            yield f"{key}.language_model", "cannot lie in a source; give it a hub name or a folder"
