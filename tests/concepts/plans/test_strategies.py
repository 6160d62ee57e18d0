import math
from itertools import pairwise, permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ordo.concepts.graphs.stored import write_counts
from ordo.concepts.plans.plan import PATH_COUNTS, SENTENCE_COUNTS, Planner
from ordo.concepts.plans.settings import PlanSettings
from ordo.errors import OrdoError

SLOTS = {"sets": "s", "walks": "none", "generation": "none"}
PAIRS = list(permutations("abcde", 2))


def planner(folder, strategy, counts):
    walks = strategy == "probabilistic"
    file = folder / (PATH_COUNTS if walks else SENTENCE_COUNTS)
    write_counts(file, [a for a, _ in counts], [b for _, b in counts], list(counts.values()))
    given = SLOTS | {"strategy": strategy, "walks": "w" if walks else "none"}
    return Planner(PlanSettings(**given), folder)


@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(st.dictionaries(st.sampled_from(PAIRS), st.integers(1, 50)))
def test_the_probabilistic_order_maximises_the_papers_product(tmp_path_factory, counts):
    def chance(order):
        found = [(counts.get((a, b), 0) + 1, counts.get((b, a), 0) + 1) for a, b in pairwise(order)]
        return math.prod(ahead / (ahead + behind) for ahead, behind in found)

    order = planner(tmp_path_factory.mktemp("plan"), "probabilistic", counts).order(list("abcde"))
    assert chance(order) == pytest.approx(max(map(chance, permutations("abcde"))))


@pytest.mark.parametrize("strategy", ["random", "probabilistic", "learned"])
def test_an_order_does_not_depend_on_the_order_given(tmp_path, strategy):
    plan = planner(tmp_path, strategy, {("a", "b"): 3})
    assert len({tuple(plan.order(order)) for order in permutations("abcd")}) == 1


def test_the_learned_order_of_an_unseen_pair_follows_each_concepts_habit(tmp_path):
    plan = planner(tmp_path, "learned", {("dog", "ball"): 9, ("run", "park"): 9})
    assert plan.order(["park", "unseen", "dog"]) == ["dog", "unseen", "park"]


@pytest.mark.parametrize("size", [12, 32])
def test_large_sets_are_ordered_without_trying_every_order(tmp_path, size):
    chain = [f"c{n}" for n in range(size)]
    counts = {(a, b): 20 for n, a in enumerate(chain) for b in chain[n + 1 :]}
    assert planner(tmp_path, "learned", counts).order(sorted(chain, reverse=True)) == chain


@pytest.mark.parametrize(
    ("more", "slot"),
    [
        ({"strategy": "probabilistic"}, "walks"),
        ({"strategy": "random", "walks": "w"}, "walks"),
        ({"strategy": "generated"}, "generation"),
    ],
)
def test_a_plan_names_exactly_the_source_that_its_strategy_reads(more, slot):
    with pytest.raises(OrdoError, match=f"plans.p.{slot}"):
        PlanSettings.parse(SLOTS | more, "params.yaml", "plans", "p")
