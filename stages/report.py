from pathlib import Path

from ordo.artifacts.atomic import write_text
from ordo.params.checks import read_params
from ordo.report.metrics import write_curves, write_headlines, write_metrics
from ordo.report.page import page
from ordo.report.runs import read_runs, remove_old_runs
from ordo.report.sections import make_sections, titled_tables
from ordo.report.summary import summary
from ordo.report.tables.latex import latex
from ordo.report.tables.markdown import markdown
from stages.runner import stage
from stages.workspace import PARAMS


@stage
def report(results: Path) -> None:
    """Gather the scores of the runs that params.yaml names."""
    params = read_params(PARAMS)
    remove_old_runs(params, results)
    runs = read_runs(params, results)
    write_metrics(params.preset, runs, results)
    write_headlines(runs, results / "metrics")
    write_curves(runs, results / "curves")
    write_text(results / "summary.txt", summary(runs))
    sections = make_sections(params, runs)
    write_text(results / "report.html", page(params.preset, sections))
    write_text(results / "tables.md", markdown(titled_tables(sections)))
    write_text(results / "tables.tex", latex(titled_tables(sections)))
