"""The tables of params.yaml, and their slots: the keys through which an entry names another."""

from pathlib import PurePosixPath
from typing import Any, NamedTuple

from ordo.params.nested import look_up
from ordo.settings import NONE

SLOTS: dict[str, dict[str, str]] = {
    "sources": {},
    "models": {},
    "corpora": {"source": "sources"},
    "embeddings": {"corpus": "corpora", "model": "models"},
    "orderers": {
        "corpus": "corpora",
        "embeddings.sentence": "embeddings",
        "embeddings.past": "embeddings",
        "embeddings.future": "embeddings",
        "embeddings.global": "embeddings",
        "encoders.sentence": "models",
        "encoders.global": "models",
    },
    "orderings": {"orderer": "orderers", "language_model": "models"},
    "concept_sets": {"source": "sources"},
    "graphs": {"source": "sources"},
    "walks": {"graph": "graphs", "sets": "concept_sets"},
    "plans": {"sets": "concept_sets", "walks": "walks", "generation": "generations"},
    "generators": {"sets": "concept_sets", "plan": "plans", "model": "models"},
    "critics": {"model": "models"},
    "generations": {
        "sets": "concept_sets",
        "generator": "generators",
        "plan": "plans",
        "language_model": "models",
        "critic": "critics",
    },
    "systems.orderings": {"corpus": "corpora"},
    "systems.transfers": {"ordering": "orderings", "corpus": "corpora"},
    "systems.plans": {"sets": "concept_sets"},
    "systems.generations": {"sets": "concept_sets"},
}
"""For each table, its slots and the table that each points into."""

TRACKS = {"sentences": ("orderings",), "concepts": ("plans", "generations")}
"""Each track's kinds of run. A run is scored, and appears in the report."""

RUN_TABLES = {
    "orderings": "orderings",
    "systems.orderings": "orderings",
    "systems.transfers": "orderings",
    "plans": "plans",
    "systems.plans": "plans",
    "generations": "generations",
    "systems.generations": "generations",
}
"""The tables whose entries are runs, and the kind of each. Runs of a kind share a folder."""


class Key(NamedTuple):
    """An entry of a table, such as orderers.stack."""

    table: str
    name: str

    def __str__(self) -> str:
        return f"{self.table}.{self.name}"


def named_by(table: str, entry: dict[str, Any]) -> dict[str, Key]:
    """Return the entry that each used slot of a valid entry names."""
    named = {}
    for slot, target in SLOTS[table].items():
        name = look_up(entry, slot)
        if name not in (NONE, None):
            named[slot] = Key(target, name)
    if table == "models":
        source = source_holding(entry["path"])
        if source:
            named["path"] = source
    return named


def source_holding(model_path: str) -> Key | None:
    """Return the source that a model's path lies in, as for a model that comes in an archive."""
    parts = PurePosixPath(model_path).parts
    if parts[:2] == ("data", "sources") and len(parts) > 2:
        return Key("sources", parts[2])
    return None
