"""Each kind of system through its stage, and into the report."""

import json
import re
from pathlib import Path

import pytest
from scipy.stats import ttest_rel

import ordo as api
from ordo.concepts.plans.stored import read_orders
from ordo.concepts.sets.stored import ConceptSet, write_sets
from ordo.errors import OrdoError
from ordo.sentences.corpora.stored import read_documents
from ordo.systems.load import load_class
from tests.endpoints.mock import completion, server  # noqa: F401

SHORT_FIRST = """
class Mine:
    def order(self, items):
        return sorted(range(len(items)), key=lambda i: len(items[i]))

    def write(self, concepts):
        return "The " + " and the ".join(sorted(concepts)) + "."
"""
DICE = """
import random
class Mine:
    def order(self, items):
        return random.sample(range(len(items)), len(items))
"""
TEST = "data/corpora/demo/test.parquet"


def lines(path, rows):
    Path(path).write_text("".join(f"{row}\n" for row in rows))
    return path


def perfect_indices():
    """Into the sentences as the test split shows them."""
    documents = read_documents(Path(TEST).parent, "test")
    return [[each.positions.index(place) for place in range(len(each.gold))] for each in documents]


def test_a_class_scores_the_same_in_its_stage_and_in_python(bench):
    pairs = [(each.concepts, each.references) for each in bench.sets["test"]]
    cases = {
        "orderings": (api.score_orderer, bench.documents["test"]),
        "plans": (api.score_strategy, pairs),
        "generations": (api.score_generator, pairs),
    }
    for table, (score, test) in cases.items():
        stored = bench.run_class(table, "mine", SHORT_FIRST)
        direct = score(load_class(Path("mine.py"), "Mine", "mine")(), test)
        assert (stored["test"], stored["intervals"]) == (direct.means, direct.intervals)
        assert stored["valid"]["tau"] not in (None, stored["test"]["tau"])


def test_a_perfect_predictors_indices_score_1_as_in_ordo_score(bench, ordo):
    path = lines("mine.txt", (" ".join(map(str, order)) for order in perfect_indices()))
    for into in ("input", "gold"):
        stored = bench.run("orderings", "mine", path=path, indices_into=into)
        printed = ordo("score", "orders", path, TEST, "--indices-into", into, "--json").out
        assert stored["test"]["tau"] == json.loads(printed)["tau"]
        assert (stored["test"]["tau"] == 1) == (into == "input")
    with pytest.raises(OrdoError, match="indices_into"):
        bench.run("orderings", "mine", path=path)


def test_predictions_are_paired_by_id_or_by_content_and_not_by_their_place(bench):
    rows = [{"id": row, "order": order} for row, order in enumerate(perfect_indices())]
    by_id = lines("ids.jsonl", map(json.dumps, reversed(rows)))
    texts = ["\t".join(document) for document in reversed(bench.documents["test"])]
    by_content = lines("texts.tsv", ["One more.\tUnknown here.", *texts])
    assert bench.run("orderings", "ids", path=by_id, indices_into="input")["test"]["pmr"] == 100
    assert bench.run("orderings", "texts", path=by_content)["test"]["pmr"] == 100
    with pytest.raises(OrdoError, match=r"texts\.tsv"):
        bench.run("orderings", "texts", path=lines("texts.tsv", texts[1:]))


def test_systems_are_in_the_main_tables_the_paired_tests_and_the_plots(bench):
    mine = bench.run_class("orderings", "mine", SHORT_FIRST)
    bench.run("orderings", "gold", path=lines("gold.tsv", map("\t".join, bench.documents["test"])))
    Path("dice.py").write_text(DICE)
    for name, seed in (("dice", 0), ("dice-seed1", 1)):
        bench.run("orderings", name, path="dice.py", seed=seed, **{"class": "Mine"})
    files = bench.report()
    metrics = json.loads(files["metrics.json"])
    runs = metrics["orderings"]
    assert runs["mine"]["signature"]["system"] == "path mine.py, class Mine"
    assert [note.partition(":")[0] for note in runs["mine"]["notes"]] == ["outside data"]
    assert [note.partition(":")[0] for note in runs["gold"]["notes"]] == ["predictions"]
    (seeds,) = metrics["seeds"]
    assert (seeds["runs"], seeds["deviation"]["tau"] > 0) == (["dice", "dice-seed1"], True)
    direct = api.score_orderer(load_class(Path("mine.py"), "Mine", "")(), bench.documents["test"])
    test = metrics["paired_tests"][0]
    assert (test["first"], test["second"]) == ("mine", "gold")
    assert test["p"] == pytest.approx(ttest_rel(direct.rows["tau"], [1] * 40).pvalue)
    whole = files["tables.md"].partition("whole orders")[2].partition("##")[0]
    assert re.search(rf"mine \(outside data\) +\| +{mine['test']['tau']:.3f} \[", whole)
    assert "dice (2 seeds)" in files["summary.txt"]
    assert re.search(r"<title>gold: \d+ documents", files["report.html"])
    assert r"gold \emph{(predictions)} & \textbf{1.000}" in files["tables.tex"]


def test_a_prompted_models_repairs_stand_beside_its_score(bench, server):  # noqa: F811
    def respond(body):
        count = len(re.findall(r"(?m)^\[\d+\]", body["messages"][-1]["content"]))
        numbers = range(1, count + (len(server.seen) % 2))  # Every other reply drops a sentence.
        return completion(", ".join(map(str, numbers)))

    server.respond = respond
    prompted = {"url": server.url, "model": "small", "shots": 1}
    stored = bench.run("orderings", "llm", path="data/none", prompted=prompted, stand_in_for="GPT")
    assert stored["repairs"] == {"valid": 3, "test": 20}
    files = bench.report()
    assert re.search(r"repaired\n.*\nllm .* 20\n", files["summary.txt"])
    assert re.search(r"Repaired \|\n.*\n\| llm \(stand-in\) .* 20 \|", files["tables.md"])
    assert "prompted (model small, shots 1)" in files["report.html"]
    assert not any("127.0.0.1" in text for text in files.values())


def test_a_strategys_plan_has_every_split_and_a_files_has_those_that_it_covers(bench):
    bench.run_class("plans", "mine", SHORT_FIRST)
    for split in ("train", "valid", "test"):
        orders = [order for (order,) in read_orders(Path("data/plans/mine"), split)]
        assert list(map(sorted, orders)) == [sorted(each.concepts) for each in bench.sets[split]]
        assert all(order == sorted(order, key=len) for order in orders)
    rows = [", ".join(each.orders[0]) for each in reversed(bench.sets["test"])]
    stored = bench.run("plans", "file", path=lines("orders.txt", rows))
    assert (stored["test"], stored["valid"]) == ({"tau": 1}, {"tau": None})
    with pytest.raises(OrdoError, match="the plan file lacks some valid sets"):
        read_orders(Path("data/plans/file"), "valid")
    assert re.search(r"paired tests of plans[^#]*vs mine", bench.report()["tables.md"])
    with pytest.raises(OrdoError, match=r"orders\.txt lacks the test set `"):
        bench.run("plans", "file", path=lines("orders.txt", rows[1:]))


def test_a_file_of_plans_may_keep_a_lemma_that_the_sets_have_mended(bench):
    order = ["choir", "sing", "song"]
    concept_set = ConceptSet(order[::-1], ["The choir is singing a song."], [order], [0])
    write_sets(Path("data/concept_sets/demo"), "test", [concept_set])
    stored = bench.run("plans", "file", path=lines("orders.txt", ["choir singe song"]))
    assert stored["test"] == {"tau": 1}


def test_a_set_that_comes_twice_takes_the_files_orders_in_turn(bench):
    orders = [["cut", "hair", "style"], ["style", "hair", "cut"]]
    sets = [ConceptSet(x, [" ".join(x)], [x], [row]) for row, x in enumerate(orders)]
    write_sets(Path("data/concept_sets/demo"), "test", sets)
    path = lines("orders.txt", ["cut hair style", "cut hair style", "style hair cut"])
    assert bench.run("plans", "file", path=path)["test"] == {"tau": 1}


def test_generators_and_files_of_sentences_share_the_main_table_and_are_tested(bench):
    bench.run_class("generations", "mine", SHORT_FIRST)
    references = [text for each in bench.sets["test"] for text in each.references]
    people = bench.run("generations", "people", path=lines("people.txt", references))
    twin = bench.run("generations", "twin", path="results/mine/runs/generations/mine/test.txt")
    assert (people["test"]["bleu4"], people["test"]["rougeL"]) == pytest.approx((100, 100))
    files = bench.report()
    metrics = json.loads(files["metrics.json"])
    assert twin["test"] == metrics["generations"]["mine"]["test"]
    tests = {(test["first"], test["second"]): test["p"] for test in metrics["paired_tests"]}
    assert (tests["mine", "twin"], tests["mine", "people"] < 0.01) == (1, True)
    assert re.search(r"generators[^#]*\| people \(predictions\)", files["tables.md"])


@pytest.mark.parametrize("valid", [[], ["Nothing of the kind."]], ids=["test part", "whole file"])
def test_where_validation_is_part_of_the_test_file_the_sentences_may_cover_it(bench, valid):
    texts = [f"Line {n} has {' and '.join(x.concepts)}." for n, x in enumerate(bench.sets["test"])]
    sets = [
        ConceptSet(each.concepts, [text], [each.concepts], [row])
        for row, (each, text) in enumerate(zip(bench.sets["test"], texts, strict=True))
    ]
    write_sets(Path("data/concept_sets/demo"), "valid", sets[:1])
    write_sets(Path("data/concept_sets/demo"), "test", sets[1:])
    stored = bench.run("generations", "theirs", path=lines("theirs.txt", valid + texts[1:]))
    assert stored["test"]["bleu4"] == pytest.approx(100)


@pytest.mark.xdist_group("ready")
def test_a_ready_model_scores_as_it_does_in_python_and_keeps_its_confidence(bench, ready):
    direct = api.score_orderer(ready("english"), bench.documents["test"])
    stored = bench.run("orderings", "english", path="data/none", model="english@2")
    assert stored["test"] == direct.means
    assert 0 < stored["calibration_error"] < 1
    assert stored["notes"][0].startswith("other model")


@pytest.mark.parametrize(
    ("entry", "fault"),
    [
        ({"path": "data/none"}, "give one path or model or prompted"),
        ({"path": "a.txt", "model": "english@2"}, "give one path or model"),
        ({"path": "data/none", "model": "english"}, "needs a version"),
        ({"path": "a.txt", "settings": {"rate": 1}}, "settings: is only for a class"),
        ({"path": "a.py", "class": "A", "indices_into": "gold"}, "only for a file of predictions"),
        ({"path": "a.txt", "indices_into": "shuffled"}, "'input' or 'gold'"),
    ],
)
def test_an_entry_names_one_origin_and_only_its_keys(bench, entry, fault):
    with pytest.raises(OrdoError, match=f"systems.orderings.mine.*{fault}"):
        bench.run("orderings", "mine", **entry)
