import typer

from ordo.cli.workspace import find_workspace


def doctor() -> None:
    """Check what the current params need, before hours are spent."""
    from ordo.cli.checks import run_checks
    from ordo.params.checks import read_params

    workspace = find_workspace()
    faults = 0
    for check in run_checks(read_params(workspace / "params.yaml"), workspace):
        print(f"{check.verdict:<8}{check.subject}: {check.detail}", flush=True)
        faults += check.verdict == "fault"
    raise typer.Exit(bool(faults))
