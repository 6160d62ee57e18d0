from statistics import fmean, stdev

import pytest

from ordo.report.tables.concepts import concept_tables, plan_table
from ordo.report.tables.table import number
from ordo.sentences.evaluation.measure import LONG


def titled(tables):
    return {table.title: table for table in tables}


def named(rows):
    return {row.labels[0]: row for row in rows}


def test_one_run_has_its_interval_and_seeds_have_their_deviation(study, section):
    rows = named(section["nips"].tables[0].rows)
    assert list(rows) == ["stack (2 seeds)", "plain", "chance"]
    scores, cell = study.run("orderings.plain").scores, rows["plain"].cells["tau"]
    assert cell.text == f"{scores['test']['tau']:.3f}"
    assert cell.uncertainty == "[{:.3f}, {:.3f}]".format(*scores["intervals"]["tau"])
    seeds = [study.run(f"orderings.{x}").scores["test"]["abs"] for x in ("stack", "stack-seed1")]
    cell = rows["stack (2 seeds)"].cells["abs"]
    assert (cell.text, cell.uncertainty) == (f"{fmean(seeds):.1f}", f"± {stdev(seeds):.1f}")


@pytest.mark.parametrize(("dataset", "tau"), [("nips", "0.8166"), ("roc-small", "0.8534")])
def test_a_corpus_stands_beside_its_own_published_column(section, dataset, tau):
    assert named(section[dataset].tables[0].published)["STaCK"].cells["tau"].text == tau


def test_a_users_datasets_have_no_published_rows(draft, section):
    draft.values["sources"]["commongen"] = {"path": "my-data/sets.jsonl"}
    runs = [run for run in draft.runs if run.dataset == "commongen"]
    tables = [*section["mine"].tables, *concept_tables(draft.params, runs)]
    assert [bool(table.published) for table in tables] == [False] * 6
    assert "meteor" not in titled(tables)["Generators"].columns


def test_table_5_is_of_the_long_documents_alone(study, section):
    taus = [x.tau for x in study.run("orderings.plain").order_cases if len(x.gold) > LONG]
    cell = named(titled(section["nips"].tables)["Long documents"].rows)["plain"].cells["tau"]
    assert cell.value == pytest.approx(fmean(taus))
    assert min(taus) <= cell.span[0] < cell.value < cell.span[1] <= max(taus)
    assert "Long documents" not in titled(section["roc-small"].tables)


def test_a_paired_test_is_the_row_less_the_column(section):
    tables = titled(section["nips"].tables)
    taus = {
        name: row.cells["tau"].value for name, row in named(tables["Whole orders"].rows).items()
    }
    assert tables["Paired tests"].headings == ["Run", "vs stack", "vs plain"]
    cell = named(tables["Paired tests"].rows)["chance"].cells["vs stack"]
    assert cell.value == pytest.approx(taus["chance"] - taus["stack (2 seeds)"])
    assert cell.uncertainty == "(p < 0.001)"


def test_a_note_names_its_rows_unless_it_holds_for_all(section):
    notes = section["nips"].tables[0].notes
    assert ("stand-in", "lab/small stands in for COMET. (stack (2 seeds))") in notes
    assert ("split", "The test split has 41 documents; the paper's has 402.") in notes


def test_prompted_models_are_in_table_4_and_the_others_in_table_1(section):
    tables = titled(section["commongen"].tables)
    assert list(named(tables["Language models"].rows)) == ["hosted"]
    assert [list(row.labels) for row in tables["Generators"].rows] == [
        ["from-original", "example", "original"],
        ["from-learned", "example", "learned"],
        ["from-example", "example", "example"],
        ["bart_random", "random", "random"],
    ]
    assert list(named(tables["Guaranteed coverage"].rows)) == ["from-learned"]


def test_table_2_gives_each_plan_the_sentences_of_an_example_trained_generator(study, section):
    table = titled(section["commongen"].tables)["Plan, then realise"]
    rows = named(table.rows)
    assert list(rows) == ["random (2 seeds)", "original", "learned", "example"]
    assert list(rows["random (2 seeds)"].cells) == ["plan_tau"]
    learned = rows["learned"].cells
    assert learned["plan_tau"].value == study.run("plans.learned").scores["test"]["tau"]
    assert learned["bleu4"].value == study.run("generations.from-learned").scores["test"]["bleu4"]
    oracles = [row.labels[0] for row in [*table.rows, *table.published] if "oracle" in row.marks]
    assert oracles == ["example", "Reference"]


def test_a_search_is_not_credited_to_the_plan_that_it_names(draft):
    draft.values["generators"]["bart"]["examples"] = {"unordered": 0.4}
    draft.values["generations"]["from-learned"]["search"] = {}
    runs = [run for run in draft.runs if run.dataset == "commongen"]
    rows = named(plan_table(draft.params, runs).rows)
    assert "bleu4" in rows["its own"].cells
    assert "bleu4" not in rows["learned"].cells


def test_a_score_that_rounds_to_zero_has_no_sign():
    assert number("tau", -0.0001) == "0.000"
