"""The presets' real text and models, fetched once."""

from functools import cache, cached_property
from pathlib import Path

import pyarrow as pa

from ordo.artifacts.atomic import new_folder
from ordo.artifacts.tables import read_table
from ordo.concepts.graphs.prepare import prepare_graph
from ordo.concepts.graphs.settings import GraphSettings
from ordo.concepts.graphs.stored import EDGES, SCHEMA
from ordo.concepts.sets.prepare import prepare_dataset
from ordo.concepts.sets.stored import ConceptSet
from ordo.params.presets import preset_params
from ordo.sentences.corpora.prepare import prepare_corpus
from ordo.sentences.corpora.stored import Document
from ordo.sources.gather import gather
from ordo.sources.models import fetch_model
from ordo.workspace.template import TEMPLATE, presets
from stages.workspace import SCRATCH, mirror

FOLDER = TEMPLATE / SCRATCH / "benchmarks"


class Inputs:
    def __init__(self, graph: Path | None) -> None:
        self.graph = graph
        self.cpu, self.demo = (preset_params(presets()[name]) for name in ("cpu", "demo"))
        self.documents = cache(self._documents)

    def model(self, name: str) -> Path:
        if not (path := FOLDER / "models" / name).exists():
            with new_folder(path) as folder:
                fetch_model((self.cpu.models | self.demo.models)[name], folder, mirror())
        return path

    @cached_property
    def sets(self) -> list[ConceptSet]:
        settings = self.cpu.concept_sets["commongen"]
        return prepare_dataset(settings, self.source(settings.source)).splits["train"]

    @cached_property
    def edges(self) -> pa.Table:
        source = self.graph.parent if self.graph else self.source("conceptnet")
        settings = GraphSettings(source="graph", file=self.graph and self.graph.name)
        with new_folder(FOLDER / "graph") as folder:
            prepare_graph(settings, source, folder)
            return read_table(folder / EDGES, SCHEMA)

    def _documents(self, corpus: str) -> list[Document]:
        settings = self.cpu.corpora[corpus]
        return prepare_corpus(settings, self.source(settings.source)).splits["train"]

    def source(self, name: str) -> Path:
        if not (path := FOLDER / "sources" / name).exists():
            with new_folder(path) as folder:
                gather(name, self.cpu.sources[name], folder, mirror(), FOLDER / "downloads" / name)
        return path
