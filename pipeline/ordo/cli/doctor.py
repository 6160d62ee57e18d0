"""`ordo doctor`."""

import typer

from ordo.workspace.find import find_workspace


def doctor() -> None:
    """Check what the current params need, before hours are spent."""
    from ordo.params.checks import read_params
    from ordo.workspace.diagnosis import diagnose

    workspace = find_workspace()
    params = read_params(workspace / "params.yaml")
    verdicts = set()
    for check in diagnose(params, workspace):
        print(f"{check.verdict:<8}{check.subject}: {check.detail}", flush=True)
        verdicts.add(check.verdict)
    raise typer.Exit(1 if "fault" in verdicts else 0)
