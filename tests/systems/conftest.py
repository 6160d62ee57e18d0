"""A workspace with data and no model, whose systems' stages run in this process."""

import json
import sys
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import pytest

from ordo.artifacts.cards import read_card, write_card
from ordo.concepts.sets.prepare import group_rows
from ordo.concepts.sets.readers import read_concept_file
from ordo.concepts.sets.stored import write_sets
from ordo.params.schema import FORMAT
from ordo.params.slots import RUN_TABLES, SLOTS
from ordo.sentences.corpora.stored import Document, write_documents
from stages.report import report
from tests.conftest import DEMO

STAGES = {"orderings": "orders", "plans": "plans", "generations": "sentences"}
RESULTS = Path("results/mine")


@pytest.fixture(autouse=True)
def _imports_are_undone(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    yield
    for name, module in list(sys.modules.items()):
        if str(vars(module).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]


@dataclass
class Bench:
    values: dict
    documents: dict
    sets: dict

    def run(self, table, name, **entry):
        """Add an entry of `systems`, run its stage, and return its scores."""
        entry |= {"corpus" if table == "orderings" else "sets": "demo"}
        self.values["systems"].setdefault(table, {})[name] = entry
        Path("params.yaml").write_text(json.dumps(self.values))
        stage = f"system_{STAGES[table]}"
        folder = RESULTS / "runs" / RUN_TABLES[table] / name
        getattr(import_module(f"stages.{stage}"), stage)(name, folder)
        return read_card(folder / "scores.json")

    def run_class(self, table, name, code, **entry):
        Path(f"{name}.py").write_text(code)
        return self.run(table, name, path=f"{name}.py", **{"class": "Mine"}, **entry)

    def report(self):
        report(RESULTS)
        return {path.name: path.read_text() for path in RESULTS.glob("*.*")}


@pytest.fixture
def bench(tmp_path, monkeypatch, stories):
    monkeypatch.chdir(tmp_path)
    documents = {"train": stories[:20], "valid": stories[20:26], "test": stories[26:66]}
    corpus = Path("data/corpora/demo")
    for split, texts in documents.items():
        write_documents(corpus, split, map(Document.shuffle, texts))
    counts = {split: len(texts) for split, texts in documents.items()}
    notes = ["outside data: Also trained on 5 documents of more."]
    write_card(corpus / "counts.json", documents=counts, notes=notes, parts={})
    sets = {"submission": []}
    for split, count in (("train", 20), ("valid", 4), ("test", 8)):
        sets[split] = group_rows(read_concept_file(DEMO / f"concepts/{split}.jsonl")[:count])
    for split, found in sets.items():
        write_sets(Path("data/concept_sets/demo"), split, found)
    values = {table: {} for table in SLOTS if "." not in table} | {
        "format": FORMAT,
        "preset": "mine",
        "sources": {"own": {"path": "own"}},
        "corpora": {"demo": {"source": "own"}},
        "concept_sets": {"demo": {"source": "own"}},
        "systems": {},
    }
    return Bench(values, documents, sets)
