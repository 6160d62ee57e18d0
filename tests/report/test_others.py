"""tests/pipeline/test_comparisons.py runs the rest."""

import json
from types import SimpleNamespace

import pytest
from scipy.stats import ttest_rel

from ordo.concepts.evaluation.stored import read_cases
from ordo.concepts.sets.stored import ConceptSet, write_sets
from ordo.errors import OrdoError
from ordo.report.others import read_others
from ordo.report.tables.comparisons import other_tables

SPOILT = "Nothing of the kind is here."


@pytest.fixture
def scored(draft, write, tmp_path):
    """Score lines on a test file of three references a set, whose first set validates."""
    cases = read_cases(draft.run("generations.from-learned").folder)
    sets = [
        ConceptSet(case.concepts, [text] * 3, [case.concepts] * 3, [3 * n, 3 * n + 1, 3 * n + 2])
        for n, case in enumerate([cases[0], *cases])
        for text in [f"Line {n} has {' and '.join(case.concepts)} in it."]
    ]
    write_sets(tmp_path / "sets/commongen", "valid", sets[:1])
    write_sets(tmp_path / "sets/commongen", "test", sets[1:])
    draft.values["concept_sets"]["commongen"]["valid"] = {"of_test": 0.3}

    def score(lines):
        path = write("theirs.txt", "\n".join(lines))
        draft.values["report"] = {"others": {"x": {"path": str(path), "sets": "commongen"}}}
        (other,) = read_others(draft.params, draft.runs, tmp_path / "sets", tmp_path / "store")
        return other.test["bleu4"]

    return score, [each.references[0] for each in sets[1:]]


@pytest.mark.parametrize("valid", [[], [SPOILT]], ids=["the test part", "the whole file"])
@pytest.mark.parametrize("times", [1, 3], ids=["by set", "by reference"])
def test_lines_are_matched_to_the_test_sets_alone(scored, valid, times):
    score, right = scored
    assert score([line for line in valid + right for _ in range(times)]) == pytest.approx(100)
    assert score([line for line in valid + right[::-1] for _ in range(times)]) < 90


def test_a_file_of_another_length_is_told_the_lengths_that_fit(scored):
    score, right = scored
    with pytest.raises(OrdoError, match=f"has 2 lines; .* {3 * len(right)} references or"):
        score(right[:2])


@pytest.mark.parametrize(
    ("other", "fault"),
    [({}, "one of corpus and sets"), ({"corpus": "nip"}, "orderings has no run on corpora.nip")],
)
def test_a_system_needs_a_dataset_with_a_run(draft, other, fault):
    draft.values["report"] = {"others": {"x": {"path": "x.txt", **other}}}
    with pytest.raises(OrdoError, match=fault):
        draft.report()


def test_the_json_of_ordo_generate_is_predictions(scored):
    score, right = scored
    assert score([json.dumps({"sentence": line}) for line in right]) == pytest.approx(100)


def test_outside_systems_and_a_ready_model_are_tested_against_each_other(
    draft, write, tmp_path, monkeypatch
):
    run = next(run for run in draft.runs if run.key.table == "orderings")
    golds, seen = [case.gold for case in run.order_cases], []

    def order_batch(documents):
        seen.append(documents)
        return [SimpleNamespace(sentences=gold) for gold in golds]

    oracle = SimpleNamespace(order_batch=order_batch)
    monkeypatch.setattr("ordo.sentences.orderer.Orderer.load", lambda _: oracle)
    path = write("a.txt", "\n".join(" ".join(map(str, x.order)) for x in run.order_cases))
    others = {"a": {"path": str(path), "indices": True}, "b": {"model": "english@1"}}
    draft.values["report"] = {"others": {x: y | {"corpus": run.dataset} for x, y in others.items()}}
    for _ in range(2):
        a, b = read_others(draft.params, draft.runs, tmp_path, tmp_path / "store")
    assert seen == [list(map(sorted, golds))]
    (test,), taus = a.against_others, run.case_scores
    assert (test.second, b.test["tau"], b.model) == ("b", 1, "english@1")
    assert test.difference == pytest.approx(sum(taus) / len(taus) - 1)
    assert test.p == pytest.approx(ttest_rel(taus, [1] * len(taus)).pvalue)
    (table,) = other_tables([x for x in draft.runs if x.dataset == run.dataset], [a, b])
    assert table.rows[-1].cells["vs a"].value == pytest.approx(-test.difference)
