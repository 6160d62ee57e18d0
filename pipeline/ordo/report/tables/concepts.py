"""Tables 1, 2 and 4 of the concept paper, for the plans and generations of one dataset."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ordo.params.schema import Params
from ordo.report import published
from ordo.report.caveats import ORACLE, Caveat
from ordo.report.runs import Run, seed_groups
from ordo.report.tables.table import Row, Table, group_name, group_row, published_row

_PAPER = f"{published.CONCEPT_ORDERING}, on CommonGen's test sets"
_TEXT = ("bleu4", "rougeL", "meteor", "cider", "spice")
_TWO_PASSES = (
    " The paper calls the test order of its Example rows random, but they score like the orders "
    "that its table 2 takes from a generator's sentences. Compare them with runs whose test order "
    "is generated."
)


def concept_tables(params: Params, runs: Sequence[Run]) -> Iterator[Table]:
    def prompted(group: Sequence[Run]) -> bool:
        generation = params.generations.get(group[0].key.name)
        return bool(generation and params.generators[generation.generator].traits.prompted)

    groups = seed_groups([run for run in runs if run.table == "generations"])
    if tuned := [group for group in groups if not prompted(group)]:
        yield _generators(params, tuned)
    plans = plan_table(params, runs)
    if plans.rows:
        yield plans
    if language_models := list(filter(prompted, groups)):
        yield _language_models(params, language_models)
    ours = [group for group in groups if group[0].key.table == "generations"]
    if guaranteed := [group for group in ours if params.entry(group[0].key).guarantee]:
        yield Table(
            "Guaranteed coverage",
            "In per cent: coverage, coverage before decoding under constraints, and the sets "
            "that needed them.",
            ["Run"],
            ["coverage", "free_coverage", "constrained"],
            [group_row(group, group_name(group)) for group in guaranteed],
        )


def plan_table(params: Params, runs: Sequence[Run]) -> Table:
    """A row for each Example-trained generator that follows a plan, and for each plan left over."""
    rows, followed = [], set()
    for group in seed_groups([run for run in runs if run.key.table == "generations"]):
        generation = params.entry(group[0].key)
        generator = params.generators[generation.generator]
        taught = generator.traits.network and _strategy(params, generator.plan) == "example"
        if not taught or generation.input == "set":
            continue
        if not generation.search:
            followed |= {params.entry(run.key).plan for run in group}
        plan = "its own" if generation.search else generation.plan
        rows.append(group_row(group, plan, generation.generator, group_name(group)))
    alone = [run for run in runs if run.table == "plans" and run.key.name not in followed]
    for group in seed_groups(alone):
        row = group_row(group, group_name(group), "", "")
        cells = {"plan_tau" if name == "tau" else name: cell for name, cell in row.cells.items()}
        rows.append(replace(row, cells=cells))
    rows.sort(key=lambda row: row.cells["plan_tau"].value if "plan_tau" in row.cells else -1)
    oracle = Caveat(ORACLE, "the orders come from the references")
    theirs = [
        replace(row, caveats=[oracle] * (row.labels[0] == "Reference"))
        for row in _beside(runs[0], published.CONCEPTS_2)
    ]
    return Table(
        "Plan, then realise",
        "The concept paper's table 2. A plan's τ against the closest reference's order, and the "
        "sentences that an Example-trained generator writes from it.",
        ["Plan", "Generator", "Run"],
        ["plan_tau", *_TEXT, "repaired"],
        rows,
        _PAPER,
        theirs,
        "plan_tau",
    )


def _generators(params: Params, groups: Sequence[Sequence[Run]]) -> Table:
    theirs = _beside(groups[0][0], published.CONCEPTS_1)
    return Table(
        "Generators",
        "The concept paper's table 1, with CIDEr times 10 and the rest in per cent."
        + _TWO_PASSES * bool(theirs),
        ["Run", "Training order", "Test order"],
        ["bleu3", "bleu4", "rouge2", "rougeL", "meteor", "cider", "spice", "coverage"],
        [_with_orders(params, group) for group in groups],
        _PAPER,
        theirs,
    )


def _language_models(params: Params, groups: Sequence[Sequence[Run]]) -> Table:
    return Table(
        "Language models",
        "The concept paper's table 4: causal models, prompted or fine-tuned on prompts.",
        ["Run", "Training order or prompt", "Test order"],
        [*_TEXT, "coverage"],
        [_with_orders(params, group) for group in groups],
        _PAPER,
        _beside(groups[0][0], published.CONCEPTS_4),
    )


def _with_orders(params: Params, group: Sequence[Run]) -> Row:
    if group[0].key.table == "systems.generations":
        return group_row(group, group_name(group), "", "")
    generation = params.entry(group[0].key)
    generator = params.generators[generation.generator]
    if generator.endpoint:
        order = "with" if generator.endpoint.ordered else "without"
        taught = f"{generator.endpoint.shots}-shot, {order} an order"
    else:
        taught = _strategy(params, generator.plan) if generator.tune else "none"
    if generation.input == "set":
        followed = "none"
    else:
        followed = "its own, by search" if generation.search else _strategy(params, generation.plan)
    return group_row(group, group_name(group), taught, followed)


def _strategy(params: Params, name: str) -> str:
    if name in params.systems.plans:
        return name
    plan = params.plans[name]
    return f"generated by {plan.generation}" if plan.strategy == "generated" else plan.strategy


def _beside(run: Run, theirs: Sequence[published.Published]) -> list[Row]:
    return [published_row(row, "") for row in theirs] if run.paper_dataset else []
