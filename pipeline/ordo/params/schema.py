"""params.yaml as typed objects."""

from collections.abc import Iterable
from operator import attrgetter
from typing import Any, Literal

from pydantic import Field, model_validator

from ordo.artifacts.migrations import current_format
from ordo.concepts.critics.settings import CriticSettings
from ordo.concepts.generations.settings import GenerationSettings
from ordo.concepts.generators.settings import GeneratorSettings
from ordo.concepts.graphs.settings import GraphSettings, WalkSettings
from ordo.concepts.plans.settings import PlanSettings
from ordo.concepts.sets.settings import ConceptSetSettings
from ordo.concepts.systems.settings import GenerationSystem, PlanSystem
from ordo.params.slots import SLOTS, Key, named_by
from ordo.sentences.corpora.settings import CorpusSettings
from ordo.sentences.embeddings.settings import EmbeddingSettings
from ordo.sentences.orderers.settings import OrdererSettings
from ordo.sentences.orderings.settings import OrderingSettings
from ordo.sentences.systems.settings import OrderingSystem, Transfer
from ordo.settings import Name, Settings
from ordo.sources.settings import ModelSettings, SourceSettings

FORMAT = current_format("params.yaml")

Projection = Literal["pca", "umap"]


class ReportSettings(Settings):
    """How the report is drawn."""

    projection: Projection = "pca"
    """How node vectors are laid out in a plane. `umap` needs Ordo's extra of that name."""


class Systems(Settings):
    """Runs that Ordo's own methods don't make: see [Systems](systems.md). The table has the four
    parts below, each with named entries. All but transfers take these keys."""

    orderings: dict[Name, OrderingSystem] = Field(default_factory=dict)
    transfers: dict[Name, Transfer] = Field(default_factory=dict)
    plans: dict[Name, PlanSystem] = Field(default_factory=dict)
    generations: dict[Name, GenerationSystem] = Field(default_factory=dict)


class Params(Settings):
    """The whole of params.yaml."""

    format: int
    """The version of this file's format, which is 2. `ordo init .` migrates an older one."""
    preset: Name
    """A name for these params. Results go to `results/PRESET/`."""
    sources: dict[Name, SourceSettings]
    models: dict[Name, ModelSettings]
    corpora: dict[Name, CorpusSettings]
    embeddings: dict[Name, EmbeddingSettings]
    orderers: dict[Name, OrdererSettings]
    orderings: dict[Name, OrderingSettings]
    concept_sets: dict[Name, ConceptSetSettings]
    graphs: dict[Name, GraphSettings]
    walks: dict[Name, WalkSettings]
    plans: dict[Name, PlanSettings]
    generators: dict[Name, GeneratorSettings]
    critics: dict[Name, CriticSettings] = Field(default_factory=dict)
    generations: dict[Name, GenerationSettings]
    systems: Systems = Systems()
    report: ReportSettings = ReportSettings()
    groups: dict[Name, list[str]] = Field(default_factory=dict)
    """Names for lists of runs, which `ordo use --only` takes. In a list, `*` matches names."""

    def table(self, name: str) -> dict[str, Any]:
        """Return a table's entries. A part of `systems` has a dotted name, as `systems.plans`."""
        return attrgetter(name)(self)

    def keys(self, *tables: str) -> list[Key]:
        """List the entries of these tables, or of all tables."""
        return [Key(table, name) for table in tables or SLOTS for name in self.table(table)]

    def entry(self, key: Key) -> Any:
        return self.table(key.table)[key.name]

    def named_by(self, key: Key) -> dict[str, Key]:
        """Return the entry that each of an entry's used slots names."""
        named = named_by(key.table, self.entry(key).model_dump(by_alias=True))
        if "plan" in named and named["plan"].name in self.systems.plans:
            named["plan"] = Key("systems.plans", named["plan"].name)
        return named

    def dataset(self, run: Key) -> Key:
        """Return the corpus or the concept sets that a run is scored on."""
        named = self.named_by(run)
        if "orderer" in named:
            return self.named_by(named["orderer"])["corpus"]
        return named["sets"] if "sets" in named else named["corpus"]

    def needed_by(self, keys: Iterable[Key]) -> list[Key]:
        """List `keys` and all the entries that they are made from, in the file's order."""
        needed = set()
        waiting = list(keys)
        while waiting:
            key = waiting.pop()
            if key not in needed:
                needed.add(key)
                waiting += self.named_by(key).values()
        return [key for key in self.keys() if key in needed]

    @model_validator(mode="before")
    @classmethod
    def _check_format(cls, values: Any) -> Any:
        """Refuse a later format by its number, before its new keys are called unknown."""
        stored = values.get("format", FORMAT) if isinstance(values, dict) else FORMAT
        if stored != FORMAT:
            raise ValueError("format", f"is {stored!r}, but this Ordo reads {FORMAT}; upgrade Ordo")
        return values

    @model_validator(mode="before")
    @classmethod
    def _ignore_own_tables(cls, values: Any) -> Any:
        """Drop the top-level keys that are not Ordo's. They are for the user's own stages."""
        if not isinstance(values, dict):
            return values
        return {key: value for key, value in values.items() if key in cls.model_fields}
