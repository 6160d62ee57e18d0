"""The protocol, through the functions that score a system with no workspace."""

from itertools import combinations, permutations
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import ordo
from ordo.errors import OrdoError

STEPS = [[f"Step {step} of plan {plan}." for step in range(4)] for plan in range(60)]
PAIRS = [
    ("dog frisbee catch", ["The dog will catch a frisbee.", "A frisbee that a dog can catch."]),
    (["chef", "soup", "stir"], "The chef will stir the soup."),
]


def system(**methods):
    return SimpleNamespace(**methods)


def by_text(items):
    return sorted(range(len(items)), key=items.__getitem__)


def as_given(items):
    return range(len(items))


def test_a_system_that_reads_the_text_is_perfect_and_one_that_trusts_the_input_is_at_chance():
    scores = ordo.score_orderer(
        system(order=by_text), STEPS, against={"lazy": system(order=as_given)}
    )
    lazy = scores.against["lazy"]
    assert (scores.means["tau"], scores.means["pmr"]) == (1, 100)
    assert lazy.intervals["tau"][0] < 0 < lazy.intervals["tau"][1]
    assert lazy.p < 0.001


@given(st.permutations(STEPS[0]))
def test_what_a_system_sees_does_not_depend_on_the_true_order(gold):
    seen = []
    spy = system(order=lambda items: seen.append(items) or as_given(items))
    ordo.score_orderer(spy, [gold, STEPS[0]])
    assert seen[0] == seen[1]


def test_fit_gets_documents_in_their_true_order_and_only_when_there_is_training_data():
    calls = []
    learner = system(fit=lambda *splits: calls.append(splits), order=by_text)
    ordo.score_orderer(learner, STEPS[:2])
    ordo.score_orderer(learner, STEPS[:2], train=STEPS[2:5], valid=STEPS[5:6])
    assert calls == [(STEPS[2:5], STEPS[5:6])]


@given(st.integers(0, 1000))
def test_scores_are_decoded_to_the_order_with_the_highest_sum(seed):
    table = np.random.default_rng(seed).normal(size=(5, 5))
    best = max(permutations(range(5)), key=lambda x: sum(table[p] for p in combinations(x, 2)))

    def score(items):
        numbers = list(map(int, items))
        return table[np.ix_(numbers, numbers)]

    assert ordo.score_orderer(system(score=score), [list(map(str, best))]).means["pmr"] == 100


@pytest.mark.parametrize(("decoder", "order"), [("best", "012"), ("topological", "102")])
def test_best_breaks_a_cycles_weakest_pair_and_topological_counts_wins(decoder, order):
    table = np.array([[0, 1, -0.9], [-1, 0, 50], [0.9, -50, 0]])
    cyclic = system(score=lambda items: table[np.ix_(*[list(map(int, items))] * 2)])
    assert ordo.score_orderer(cyclic, [list(order)], decoder=decoder).means["pmr"] == 100


@pytest.mark.parametrize(
    "methods",
    [
        {"order": lambda items: np.argsort(items)},
        {"order": lambda items: torch.tensor(by_text(items))},
        {"order": lambda items: list(torch.tensor(by_text(items)))},
        {"order": lambda items: iter(by_text(items))},
        {"order": lambda items: SimpleNamespace(order=by_text(items), confidence=np.float32(1))},
        {"order": lambda items: [by_text(items), items.clear()][0]},
        {"order_batch": lambda batch: map(by_text, batch)},
        {"score": lambda x: [[np.nan if a == b else a < b for b in x] for a in x]},
        {
            "score": lambda x: (
                torch.tensor([[a < b for b in x] for a in x]) * torch.ones(1).requires_grad_()
            )
        },
    ],
)
def test_an_answer_may_be_any_kind_of_array(methods):
    assert ordo.score_orderer(system(**methods), STEPS[:40]).means["pmr"] == 100


def failing(_):
    raise KeyError("word")


@pytest.mark.parametrize(
    ("method", "wrong", "fault"),
    [
        ("order", lambda _: [0, 0, 1, 2], r"returned \[0, 0, 1, 2\]; .* indices 0 to 3 once"),
        ("order", lambda _: [1, 2, 3, 4], "indices 0 to 3"),
        ("order", lambda _: [0, 1], "indices 0 to 3"),
        ("order", lambda _: [0.0, 1.0, 2.0, 3.0], "indices 0 to 3"),
        ("order", lambda _: {0, 1, 2, 3}, "indices 0 to 3"),
        ("order", lambda _: None, "returned None"),
        ("order", sorted, r"returned \['Step 0"),
        ("order", failing, r"KeyError: 'word' \(at .*test_answers.py:\d+\)$"),
        ("order", lambda _: SimpleNamespace(order=[0, 1, 2, 3], confidence=np.nan), "is nan"),
        ("order", lambda _: __import__("sys").exit(0), "SystemExit"),
        ("score", lambda _: np.full((4, 4), np.nan), r"nan at \[0\]\[1\]"),
        ("score", lambda _: np.full((4, 4), np.inf), r"inf at \[0\]\[1\]"),
        ("score", lambda _: np.zeros(4), r"the shape \(4,\); return 4 rows of 4"),
        ("score", lambda _: [[1], [1, 2]], "4 rows of 4"),
        ("score", lambda _: None, "returned None"),
    ],
)
def test_a_wrong_answer_names_the_system_and_the_document(method, wrong, fault):
    right = {"order": by_text, "score": lambda _: np.zeros((4, 4))}[method]
    flawed = system(**{method: lambda items: (wrong if "plan 2." in items[0] else right)(items)})
    with pytest.raises(
        OrdoError, match=rf"^the system flawed, on test document 3 \('Step.*{fault}"
    ):
        ordo.score_orderer(system(order=by_text), STEPS, against={"flawed": flawed})


@pytest.mark.parametrize(
    ("methods", "fault"),
    [
        ({"write": str}, "needs a method called order or score"),
        ({"order_batch": lambda _: []}, "documents 1 to 32: order_batch gave 0 answers to 32"),
        ({"order_batch": lambda batch: [[0, 1, 2, 3], []] * 16}, "on test document 2 "),
        ({"order": by_text, "fit": lambda train, valid: 1 / 0}, "in fit: ZeroDivisionError"),
    ],
)
def test_other_faults_say_where_they_are(methods, fault):
    with pytest.raises(OrdoError, match=fault):
        ordo.score_orderer(system(**methods), STEPS, train=STEPS)


def test_a_strategy_is_scored_against_its_closest_reference():
    def placing(*words):
        return system(order=lambda x: sorted(range(3), key=lambda i: words.index(x[i])))

    first = placing("frisbee", "dog", "catch", "chef", "stir", "soup")
    second = placing("dog", "catch", "frisbee", "soup", "stir", "chef")
    scores = ordo.score_strategy(first, PAIRS, against={"second": second})
    assert scores.rows["order"].to_list() == ["frisbee, dog, catch", "chef, stir, soup"]
    assert (scores.means, scores.against["second"].rows["tau"].to_list()) == ({"tau": 1}, [1, -1])


def test_a_generator_learns_from_examples_that_carry_their_sentences():
    class Parrot:
        def fit(self, train, valid):
            self.orders = [list(example) for example in train]
            self.known = {frozenset(example): example.sentence for example in train}

        def write(self, concepts):
            return self.known[frozenset(concepts)].replace(" ", "\n")

    scores = ordo.score_generator(parrot := Parrot(), PAIRS, train=PAIRS)
    assert parrot.orders[:2] == [["dog", "catch", "frisbee"], ["frisbee", "dog", "catch"]]
    assert (scores.means["bleu4"], scores.means["coverage"]) == (pytest.approx(100), 100)


def test_a_generator_must_return_text():
    with pytest.raises(OrdoError, match=r"on test set 1 \(.*dog.*write returned None"):
        ordo.score_generator(system(write=lambda _: None), PAIRS)


@pytest.mark.parametrize("test", [[], ["dog cat"], [("dog cat", [])], [(["dog", 1], "A dog.")]])
def test_sets_that_are_not_pairs_of_text_are_refused(test):
    with pytest.raises(OrdoError, match=r"^test"):
        ordo.score_generator(system(write=" ".join), test)


@pytest.mark.xdist_group("ready")
def test_ordos_own_models_are_systems(ready, stories):
    english, writer = ready("english"), ready("writer")
    direct = ordo.score_orders(english.order_batch(stories[:3]), stories[:3])
    assert ordo.score_orderer(english, stories[:3]).means == direct.means
    assert ordo.score_generator(writer, PAIRS).means["coverage"] == 100
