import numpy as np
import pytest

from ordo.report.metrics import spread
from ordo.report.runs import seed_groups


def several(workspace):
    groups = seed_groups(workspace.runs)
    return [[run.key.name for run in group] for group in groups if len(group) > 1]


def test_runs_that_differ_only_in_a_seed_are_one_group(study):
    assert several(study) == [["stack", "stack-seed1"], ["random", "random-seed1"]]


def test_any_other_difference_parts_them(draft):
    draft.values["orderers"]["stack-seed1"]["training"]["epochs"] = 3
    assert several(draft) == [["random", "random-seed1"]]


def test_a_difference_far_upstream_parts_them(draft):
    draft.values["embeddings"]["deep"] = draft.values["embeddings"]["past"] | {"layers": [8]}
    draft.values["orderers"]["stack-seed1"]["embeddings"]["past"] = "deep"
    assert several(draft) == [["random", "random-seed1"]]


def test_a_seed_upstream_does_not(draft):
    generations = draft.values["generations"]
    generations["from-original"] = generations["bart_random"] | {"plan": "random-seed1"}
    assert ["from-original", "bart_random"] in several(draft)


def test_the_spread_is_the_sample_deviation_of_the_scores_that_all_have(study):
    group = [study.run(f"generations.{name}") for name in ("from-original", "from-learned")]
    scores = [run.scores["test"]["bleu4"] for run in group]
    found = spread(group)
    assert found["mean"]["bleu4"] == pytest.approx(np.mean(scores))
    assert found["deviation"]["bleu4"] == pytest.approx(np.std(scores, ddof=1))
    assert "meteor" not in found["mean"]


def test_the_summary_gives_seeds_one_row_with_their_mean_and_deviation(study):
    taus = [study.run(f"orderings.{x}").scores["test"]["tau"] for x in ("stack", "stack-seed1")]
    (row,) = [line for line in study.read("summary.txt").splitlines() if line.startswith("stack")]
    assert (
        row.split()[:6]
        == f"stack (2 seeds) {np.mean(taus):.3f} ± {np.std(taus, ddof=1):.3f}".split()
    )
