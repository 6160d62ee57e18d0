"""Tables 1, 2 and 4 of the concept paper, for the plans and generations of one dataset."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ordo.params.schema import Params
from ordo.report import published
from ordo.report.caveats import ORACLE, Caveat
from ordo.report.runs import Run, seed_groups
from ordo.report.tables.table import Table, TableRow, group_name, group_row, published_row

_PAPER = f"{published.CONCEPT_ORDERING}, on CommonGen's test sets"
_TEXT_METRICS = ("bleu4", "rougeL", "meteor", "cider", "spice")
_TWO_PASSES = (
    " The paper calls the test order of its Example rows random, but they score like the orders "
    "that its table 2 takes from a generator's sentences. Compare them with runs whose test order "
    "is generated."
)


def concept_tables(params: Params, runs: Sequence[Run]) -> Iterator[Table]:
    """Yield each table for which the dataset has runs."""
    groups = seed_groups([run for run in runs if run.table == "generations"])
    prompted = [group for group in groups if _is_prompted(params, group[0])]
    tuned = [group for group in groups if not _is_prompted(params, group[0])]
    guaranteed = [group for group in groups if _is_guaranteed(params, group[0])]
    plans = plan_table(params, runs)
    if tuned:
        yield _generators(params, tuned)
    if plans.rows:
        yield plans
    if prompted:
        yield _language_models(params, prompted)
    if guaranteed:
        yield Table(
            "Guaranteed coverage",
            "In per cent: coverage, coverage before decoding under constraints, and the sets "
            "that needed them.",
            ["Run"],
            ["coverage", "free_coverage", "constrained"],
            [group_row(group, group_name(group)) for group in guaranteed],
        )


def _is_prompted(params: Params, run: Run) -> bool:
    if run.key.table != "generations":
        return False
    return params.generators[params.entry(run.key).generator].traits.prompted


def _is_guaranteed(params: Params, run: Run) -> bool:
    return run.key.table == "generations" and params.entry(run.key).guarantee


def plan_table(params: Params, runs: Sequence[Run]) -> Table:
    """Make a row for each Example-trained generator that follows a plan, and each other plan."""
    rows = []
    followed = set()
    for group in seed_groups([run for run in runs if run.key.table == "generations"]):
        generation = params.entry(group[0].key)
        generator = params.generators[generation.generator]
        on_examples = generator.traits.network and _strategy(params, generator.plan) == "example"
        if not on_examples or generation.input == "set":
            continue
        if not generation.search:
            followed |= {params.entry(run.key).plan for run in group}
        plan = "its own" if generation.search else generation.plan
        rows.append(group_row(group, plan, generation.generator, group_name(group)))
    other_plans = [run for run in runs if run.table == "plans" and run.key.name not in followed]
    for group in seed_groups(other_plans):
        row = group_row(group, group_name(group), "", "")
        cells = {"plan_tau" if name == "tau" else name: cell for name, cell in row.cells.items()}
        rows.append(replace(row, cells=cells))
    rows.sort(key=lambda row: row.cells["plan_tau"].value if "plan_tau" in row.cells else -1)
    oracle = Caveat(ORACLE, "the orders come from the references")
    paper_rows = [
        replace(row, caveats=[oracle]) if row.labels[0] == "Reference" else row
        for row in _paper_rows(runs[0], published.CONCEPTS_2)
    ]
    return Table(
        "Plan, then realise",
        "The concept paper's table 2. A plan's τ against the closest reference's order, and the "
        "sentences that an Example-trained generator writes from it.",
        ["Plan", "Generator", "Run"],
        ["plan_tau", *_TEXT_METRICS, "repaired"],
        rows,
        _PAPER,
        paper_rows,
        "plan_tau",
    )


def _generators(params: Params, groups: Sequence[Sequence[Run]]) -> Table:
    paper_rows = _paper_rows(groups[0][0], published.CONCEPTS_1)
    caption = "The concept paper's table 1, with CIDEr times 10 and the rest in per cent."
    if paper_rows:
        caption += _TWO_PASSES
    return Table(
        "Generators",
        caption,
        ["Run", "Training order", "Test order"],
        ["bleu3", "bleu4", "rouge2", "rougeL", "meteor", "cider", "spice", "coverage"],
        [_with_orders(params, group) for group in groups],
        _PAPER,
        paper_rows,
    )


def _language_models(params: Params, groups: Sequence[Sequence[Run]]) -> Table:
    return Table(
        "Language models",
        "The concept paper's table 4: causal models, prompted or fine-tuned on prompts.",
        ["Run", "Training order or prompt", "Test order"],
        [*_TEXT_METRICS, "coverage"],
        [_with_orders(params, group) for group in groups],
        _PAPER,
        _paper_rows(groups[0][0], published.CONCEPTS_4),
    )


def _with_orders(params: Params, group: Sequence[Run]) -> TableRow:
    """Make a generation's row, labelled with the orders that it was trained and tested on."""
    if group[0].key.table == "systems.generations":
        return group_row(group, group_name(group), "", "")
    generation = params.entry(group[0].key)
    generator = params.generators[generation.generator]
    if generator.endpoint:
        preposition = "with" if generator.endpoint.ordered else "without"
        training_order = f"{generator.endpoint.shots}-shot, {preposition} an order"
    else:
        training_order = _strategy(params, generator.plan) if generator.tune else "none"
    if generation.input == "set":
        test_order = "none"
    elif generation.search:
        test_order = "its own, by search"
    else:
        test_order = _strategy(params, generation.plan)
    return group_row(group, group_name(group), training_order, test_order)


def _strategy(params: Params, name: str) -> str:
    if name in params.systems.plans:
        return name
    plan = params.plans[name]
    return f"generated by {plan.generation}" if plan.strategy == "generated" else plan.strategy


def _paper_rows(run: Run, rows: Sequence[published.Published]) -> list[TableRow]:
    """Return the paper's rows if the run is on the paper's dataset, and else none."""
    return [published_row(row, "") for row in rows] if run.paper_dataset else []
