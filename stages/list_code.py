from pathlib import Path

from ordo.files.atomic import new_folder, write_text
from ordo.files.digests import file_sha256
from ordo.files.imports import Project
from stages.workspace import CODE, run

_UNLISTED = {"__init__", "workspace", "check_params", "list_code", "report"}
"""These are no stages, or depend on all the code."""


def list_code() -> None:
    """For each stage, list the source files that it imports, as `sha256sum` would.

    A stage depends on its list in place of the files themselves. DVC rewrites dvc.lock after each
    stage, and with every file in the lock that takes longer than the short stages do.
    """
    project = Project({"ordo": Path("pipeline/ordo"), "stages": Path("stages")})
    with new_folder(CODE) as lists:
        for stage in {file.stem for file in Path("stages").glob("*.py")} - _UNLISTED:
            files = project.code(f"stages.{stage}")
            lines = (f"{file_sha256(file)}  {file.as_posix()}\n" for file in files)
            write_text(lists / stage, "".join(lines))


if __name__ == "__main__":
    run(list_code)
