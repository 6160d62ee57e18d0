from pathlib import Path

from ordo.files.atomic import new_folder, write_text
from ordo.files.digests import file_sha256
from ordo.files.imports import Project
from stages.workspace import run


def list_code(folder: Path) -> None:
    """For each stage, list the source files that it imports, as `sha256sum` would.

    A stage depends on its list in place of the files themselves. DVC rewrites dvc.lock after each
    stage, and with every file in the lock that takes longer than the short stages do.
    """
    project = Project({"ordo": Path("pipeline/ordo"), "stages": Path("stages")})
    with new_folder(folder) as lists:
        for stage in Path("stages").glob("[!_.]*.py"):
            files = project.code(f"stages.{stage.stem}")
            lines = (f"{file_sha256(file)}  {file.as_posix()}\n" for file in files)
            write_text(lists / stage.stem, "".join(lines))


if __name__ == "__main__":
    run(list_code)
