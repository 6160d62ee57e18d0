"""Workspaces whose runs the real evaluation scored, from made-up pair scores and sentences."""

import json
import shutil
from contextlib import chdir
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from ordo.artifacts.cards import write_card
from ordo.artifacts.tables import write_records
from ordo.concepts.evaluation.evaluate_plans import score_plan
from ordo.concepts.evaluation.evaluate_sentences import score_generation
from ordo.concepts.generations import stored as outputs
from ordo.concepts.plans import stored as plans
from ordo.concepts.sets import stored as sets
from ordo.params.checks import check_params
from ordo.params.slots import SLOTS
from ordo.report.runs import read_runs
from ordo.report.sections import make_sections
from ordo.sentences.corpora.stored import Document
from ordo.sentences.evaluation.evaluate import evaluate_orders
from ordo.sentences.orderers import node_maps
from ordo.sentences.orderers.pairs import PairScores, write_pairs
from ordo.training.curves import Curve, CurvePoint, write_curve
from stages.report import report

MARKUP = (
    "<script>document.title='x'</script> <img src=x.png> </td> &amp; {{ 7 * 7 }} "
    r"a|b *c* _d_ `e` [f](g) ~~h~~ $i$ \input{j} 5% #1 ^ --k www.example.org"
)
"""What a text about HTML, Markdown or LaTeX holds. It is in documents, concepts and params."""

NOUNS = ["dog", "ball", "park", "girl", "boat", "lake", "chef", "soup", "horse", "field", "boy"]
LENGTHS = {
    "nips": [3, 4, 5, 6, 7, 8] * 6 + [11, 12, 11, 13, 11],
    "roc-small": [5] * 12,
    "mine": [2, 3, 4],
}
SKILL = {
    "stack": (1.0, 1.0),
    "stack-seed1": (1.1, 0.9),
    "plain": (2.0, 0.3),
    "chance": (0.0, 0.0),
    "roc": (1.0, 1.0),
    "mine": (1.0, 1.0),
}
"""How well each orderer does on valid and on test. `plain` is the best on valid alone."""

SWAPS = {"random": 9, "random-seed1": 9, "original": 5, "learned": 2, "example": 0}
"""How far each plan is from the references."""


def study_values():
    def source(name):
        return {"path": "data/none", "downloads": [{"url": f"https://example.org/{name}.tsv"}]}

    def embedding(node, stand_in_for=None, corpus="nips"):
        return {"corpus": corpus, "model": "small", "node": node, "stand_in_for": stand_in_for}

    def orderer(corpus, method="stack", seed=0, **nodes):
        slots = dict.fromkeys(("sentence", "past", "future", "global"), "none") | nodes
        return {
            "corpus": corpus,
            "method": method,
            "embeddings": slots,
            "encoders": {"sentence": "none", "global": "none"},
            "training": {"seed": seed},
        }

    def plan(strategy, **more):
        named = {"sets": "commongen", "walks": "none", "generation": "none"}
        return named | {"strategy": strategy} | more

    def generation(generator, plan, **more):
        return {"sets": "commongen", "generator": generator, "plan": plan} | more

    whole = {"sentence": "sentence", "past": "past", "future": "future"}
    endpoint = {"url": "http://127.0.0.1:9/v1", "model": MARKUP, "shots": 3, "ordered": True}
    return {table: {} for table in SLOTS if "." not in table} | {
        "format": 1,
        "preset": "study",
        "sources": {name: source(name) for name in ("nips", "roc-small", "commongen")}
        | {"mine": {"path": "my-data/stories.tsv"}},
        "models": {"small": {"path": "data/none", "hub": "lab/small"}},
        "corpora": {
            "nips": {"source": "nips", "train": "train.lower", "test": "test.lower"},
            "roc-small": {"source": "roc-small", "train": "valid.tsv", "valid": 816},
            "mine": {"source": "mine"},
        },
        "embeddings": {
            "sentence": embedding("sentence"),
            "past": embedding("past", "COMET"),
            "future": embedding("future", "COMET"),
            "roc": embedding("sentence", corpus="roc-small"),
            "mine": embedding("sentence", MARKUP, "mine"),
        },
        "orderers": {
            "stack": orderer("nips", **whole),
            "stack-seed1": orderer("nips", seed=1, **whole),
            "plain": orderer("nips", sentence="sentence"),
            "chance": orderer("nips", "random"),
            "roc": orderer("roc-small", sentence="roc"),
            "mine": orderer("mine", sentence="mine"),
        },
        "orderings": {name: {"orderer": name} for name in SKILL},
        "concept_sets": {
            "commongen": {"source": "commongen", "test": ["dev.src.txt", "dev.tgt.txt"]}
        },
        "plans": {name: plan(name) for name in ("original", "random", "learned", "example")}
        | {"random-seed1": plan("random", seed=1)},
        "generators": {
            "bart": {"sets": "commongen", "plan": "example", "model": "small"},
            "bart_random": {"sets": "commongen", "plan": "random", "model": "small"},
            "hosted": {"sets": "commongen", "plan": "original", "model": "none"}
            | {"kind": "endpoint", "endpoint": endpoint},
        },
        "generations": {
            "from-original": generation("bart", "original"),
            "from-learned": generation("bart", "learned", guarantee=True),
            "from-example": generation("bart", "example"),
            "bart_random": generation("bart_random", "random"),
            "hosted": generation("hosted", "original"),
        },
    }


@dataclass
class Workspace:
    root: Path
    values: dict

    @property
    def params(self):
        return check_params(self.values, "params.yaml")

    @property
    def results(self):
        return self.root / "results" / self.values["preset"]

    @property
    def runs(self):
        return read_runs(self.params, self.results)

    def run(self, key):
        return next(run for run in self.runs if str(run.key) == key)

    def report(self):
        (self.root / "params.yaml").write_text(json.dumps(self.values))
        with chdir(self.root):
            report(self.results.relative_to(self.root))

    def read(self, name):
        return (self.results / name).read_text(encoding="utf-8")


def make_ordering(params, name, scratch, folder):
    orderer, random = params.orderers[name], np.random.default_rng(list(name.encode()))
    odd = f" {MARKUP}" * (orderer.corpus == "mine")
    documents = [
        Document.shuffle([f"Step {step + 1} of study {number}.{odd}" for step in range(length)])
        for number, length in enumerate(LENGTHS[orderer.corpus])
    ]
    for split, skill in zip(("valid", "test"), SKILL[name], strict=True):
        scores = []
        for document in documents:
            places = skill * np.array(document.positions) + random.normal(size=len(document.gold))
            scores.append(PairScores(np.float32(places[None] - places[:, None]), None))
        write_pairs(scratch / f"{split}.parquet", documents, scores)
    train = {"nips": 2448, "roc-small": 9000, "mine": 20}[orderer.corpus]
    counts = {"train": train, "valid": len(documents), "test": len(documents)}
    write_card(scratch / "counts.json", documents=counts, notes=[], parts={})

    nodes, used = [], orderer.embeddings.used()
    states = {"sentence, before training": 0.1, "sentence, after training": 2} if used else {}
    places = [(place, len(each.gold)) for each in documents for place in each.positions]
    for state, pull in (states | {node: 0.5 for node in used if node != "sentence"}).items():
        vectors = random.normal(size=(len(places), 8)) + [[pull * x / n] for x, n in places]
        for place, point in zip(places, node_maps.principal_components(vectors), strict=True):
            nodes.append(node_maps.MappedNode(state, *place, point))
    write_records(scratch / node_maps.FILE, node_maps.SCHEMA, nodes)
    if used:
        write_curve(scratch, made_up_curve("tau", random))
    evaluate_orders(params.orderings[name], scratch, folder)


def made_up_curve(measure, random):
    points = [
        CurvePoint(10 * n, n, 1 / n + random.random() / 9, random.random()) for n in range(1, 5)
    ]
    return Curve(measure, points, 30)


def sentence_of(order):
    return f"The {' is by the '.join(order)}."


def make_concept_runs(params, scratch, runs):
    random, found = np.random.default_rng(0), []
    for row in range(6):
        order = random.permutation(NOUNS)[: 3 + row % 3].tolist()
        references = [sentence_of(order), f"A {' and a '.join(order)}. {MARKUP}"]
        concepts = [*sorted(order), "<b>"]
        found.append(sets.ConceptSet(concepts, references, [order, order], [2 * row, 2 * row + 1]))
    for split in sets.WRITTEN:
        sets.write_sets(scratch / "sets", split, found * (split != "submission"))

    planned = {}
    for name, settings in params.plans.items():
        orders = planned[name] = [[*each.orders[0], "<b>"] for each in found]
        for order in orders:
            for at in random.integers(len(order) - 1, size=SWAPS[name]):
                order[at], order[at + 1] = order[at + 1], order[at]
        for split in ("valid", "test"):
            plans.write_orders(scratch / name, split, [[order] for order in orders])
        oracle = name == "example"
        notes = ["oracle: the orders come from the references"] * oracle
        plans.write_plan_card(scratch / name, plans.PlanCard(settings, oracle, notes))
        score_plan(scratch / "sets", scratch / name, runs / "plans" / name)

    for name, settings in params.generations.items():
        written = []
        for each, order in zip(found, planned[settings.plan], strict=True):
            text = MARKUP if name == "hosted" else sentence_of(x for x in order if x != "<b>")
            written.append(outputs.Ranking([outputs.Candidate.of(each.concepts, text, order)]))
        folder, card = scratch / "written" / name, plans.read_plan_card(scratch / settings.plan)
        for split in ("valid", "test"):
            outputs.write_rankings(folder / f"{split}-0.parquet", written)
        notes = card.notes + ["subset: trained on a slice of 9,600 sentences"] * (name != "hosted")
        write_card(
            folder / outputs.CARD, sets="commongen", oracle=card.oracle, notes=notes, settings={}
        )
        if name != "hosted":
            seed = list(settings.generator.encode())
            write_curve(folder, made_up_curve("loss", np.random.default_rng(seed)))
        score_generation(settings, scratch / "sets", folder, runs / "generations" / name)


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    """Both tracks, with the report written. Not to be changed: see `draft`."""
    workspace = Workspace(tmp_path_factory.mktemp("study"), study_values())
    params, runs = workspace.params, workspace.results / "runs"
    for name in params.orderings:
        make_ordering(params, name, tmp_path_factory.mktemp("pairs"), runs / "orderings" / name)
    make_concept_runs(params, tmp_path_factory.mktemp("concepts"), runs)
    workspace.report()
    return workspace


@pytest.fixture
def draft(study, tmp_path):
    """A copy of the study's params and runs, to change."""
    copy = Workspace(tmp_path / "draft", deepcopy(study.values))
    shutil.copytree(study.results / "runs", copy.results / "runs")
    return copy


@pytest.fixture(scope="session")
def section(study):
    """The study's sections, by dataset."""
    return {each.runs[0].dataset: each for each in make_sections(study.params, study.runs)}


@pytest.fixture(scope="session")
def markup():
    return MARKUP
