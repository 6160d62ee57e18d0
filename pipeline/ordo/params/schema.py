"""params.yaml as typed objects, checked as a whole."""

import difflib
from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any, Self

from pydantic import model_validator

from ordo.concepts.datasets import ConceptSetSettings
from ordo.concepts.generation_settings import GenerationSettings
from ordo.concepts.generator_settings import GeneratorSettings
from ordo.concepts.graphs import GraphSettings
from ordo.concepts.plans import PlanSettings
from ordo.concepts.walks import WalkSettings
from ordo.files.models import ModelSettings
from ordo.files.sources import SourceSettings
from ordo.files.yaml import read_yaml
from ordo.params.mismatches import mismatches
from ordo.params.report_settings import ReportSettings
from ordo.params.slots import SLOTS, Key, named_by
from ordo.sentences.corpora import CorpusSettings
from ordo.sentences.decoders import OrderingSettings
from ordo.sentences.embeddings import EmbeddingSettings
from ordo.sentences.orderer_settings import OrdererSettings
from ordo.settings import Name, Settings

FORMAT = 1


class Params(Settings):
    format: int
    preset: Name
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
    generations: dict[Name, GenerationSettings]
    report: ReportSettings = ReportSettings()

    def keys(self, *tables: str) -> list[Key]:
        return [Key(table, name) for table in tables or SLOTS for name in getattr(self, table)]

    def entry(self, key: Key) -> Any:
        return getattr(self, key.table)[key.name]

    def named_by(self, key: Key) -> dict[str, Key]:
        return named_by(key.table, self.entry(key).model_dump(by_alias=True))

    def needed_by(self, keys: Iterable[Key]) -> list[Key]:
        """`keys` and all that they are made from, in the file's order."""
        needed, waiting = set(), list(keys)
        while waiting:
            if (key := waiting.pop()) not in needed:
                needed.add(key)
                waiting += self.named_by(key).values()
        return [key for key in self.keys() if key in needed]

    @model_validator(mode="before")
    @classmethod
    def _check_format(cls, values: Any) -> Any:
        # First, since a later format may have keys that this one would call unknown.
        if isinstance(values, dict) and (found := values.get("format", FORMAT)) != FORMAT:
            raise ValueError("format", f"is {found!r}, but this Ordo reads {FORMAT}; upgrade Ordo")
        return values

    @model_validator(mode="after")
    def _check(self) -> Self:
        for key in self.keys():
            for slot, named in self.named_by(key).items():
                if named.name not in (names := getattr(self, named.table)):
                    close = difflib.get_close_matches(named.name, names, n=1)
                    hint = f"did you mean {close[0]}?" if close else "add it"
                    raise ValueError(str(key), slot, f"{named.table} has no {named.name}; {hint}")
        try:
            TopologicalSorter({key: self.named_by(key).values() for key in self.keys()}).prepare()
        except CycleError as error:
            cycle = " -> ".join(map(str, error.args[1]))
            raise ValueError(f"these entries are made from each other: {cycle}") from None
        for fault in mismatches(self):
            raise ValueError(*fault)
        return self


def read_params(path: Path) -> Params:
    return Params.parse(read_yaml(path), str(path))
