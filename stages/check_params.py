from ordo.errors import plain_errors
from ordo.workspace.check import check_workspace, warn_of_slips
from ordo.workspace.revisions import require_revisions_file


def check_params() -> None:
    """Check the params as every stage does, and also warn of what is valid but seldom meant."""
    require_revisions_file()
    check_workspace()
    warn_of_slips()


if __name__ == "__main__":
    with plain_errors():
        check_params()
