from statistics import fmean

from ordo.concepts.evaluation.stored import read_cases
from ordo.report.extremes import extremes


def test_documents_are_ranked_by_their_mean_tau_with_every_run_beside_them(study, section):
    names = ["stack", "plain", "chance"]
    cases = zip(*(study.run(f"orderings.{name}").order_cases for name in names), strict=True)
    means = sorted(fmean(case.tau for case in each) for each in cases)
    best, worst, disputed = (each.cases for each in section["nips"].extremes)
    assert [fmean(x.tau for x in each.values()) for each in best] == means[:-4:-1]
    assert [fmean(x.tau for x in each.values()) for each in worst] == means[:3]
    for each in best + worst + disputed:
        assert list(each) == names
        assert each["stack"].gold == each["plain"].gold == each["chance"].gold
    gaps = [max(taus) - min(taus) for each in disputed for taus in [[x.tau for x in each.values()]]]
    assert gaps == sorted(gaps, reverse=True)


def test_a_tiny_test_split_is_shared_between_best_and_worst(section):
    best, worst = section["mine"].extremes
    assert sorted(len(each["mine"].gold) for each in best.cases + worst.cases) == [2, 3, 4]


def test_an_oracle_is_shown_but_does_not_choose_the_sets(study):
    runs = [study.run(f"generations.{name}") for name in ("from-example", "from-original")]
    best = extremes(runs)[0].cases
    scores = sorted((case.score for case in read_cases(runs[1].folder)), reverse=True)
    assert [each["from-original"].score for each in best] == scores[:3]
    assert list(best[0]) == ["from-example (oracle)", "from-original"]


def test_plans_are_shown_when_nothing_was_generated(study):
    best = extremes([run for run in study.runs if run.key.table == "plans"])[0]
    assert list(best.cases[0]) == ["original", "random", "learned", "example (oracle)"]
