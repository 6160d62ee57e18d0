from pathlib import Path

from ordo.artifacts.atomic import new_folder, write_text
from stages.workspace import CODE, code_list, stage

_UNLISTED = {"__init__", "workspace", "check_params", "list_code", "report"}
"""These are no stages, or depend on all the code."""


@stage
def list_code() -> None:
    """For each stage, list the source files that it imports, as `sha256sum` would.

    A stage depends on its list in place of the files themselves. DVC rewrites dvc.lock after each
    stage, and with every file in the lock that takes longer than the short stages do.
    """
    with new_folder(CODE) as lists:
        for name in {file.stem for file in Path("stages").glob("*.py")} - _UNLISTED:
            write_text(lists / name, code_list(name))
