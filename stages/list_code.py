from pathlib import Path

from ordo.artifacts.atomic import new_folder, write_text
from stages.workspace import CHECKED, CODE, code_list, stage

_UNLISTED = {"__init__", "workspace", "language_model", "transfers"}
_UNLISTED |= {"check_params", "list_code", "report"}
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
    # DVC cannot watch a path that an optional key names. While there is one, check_params writes
    # a new word each time, and this puts it among that stage's dependencies, so it always runs.
    if (word := CHECKED.read_text()) != "none\n":
        write_text(Path("pipeline/recheck"), word)
