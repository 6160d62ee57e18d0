"""`ordo show`."""

import sys

from ordo.errors import OrdoError
from ordo.workspace.find import find_workspace


def show() -> None:
    """Print the scores, an ordered document and a generated sentence.

    Runs that differ only in their seeds share a row, with their mean and standard deviation.
    """
    from ordo.params.checks import read_params

    workspace = find_workspace()
    results = workspace / "results" / read_params(workspace / "params.yaml").preset
    if not (results / "summary.txt").is_file():
        raise OrdoError(f"{results} has no report yet; run `dvc repro`")
    print((results / "summary.txt").read_text(encoding="utf-8"), end="", flush=True)
    print(f"\nThe whole report is {results / 'report.html'}", file=sys.stderr)
