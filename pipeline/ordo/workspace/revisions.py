"""What stands for a stage's code: its revision, and the files that a clone lists for it."""

from pathlib import Path

from ordo.artifacts.digests import digest, file_sha256
from ordo.errors import OrdoError
from ordo.params.yaml import read_yaml
from ordo.workspace.template import CODE, PACKAGE, TEMPLATE

REVISIONS = Path("revisions.yaml")


def require_revisions_file() -> None:
    """Refuse a workspace that was made before stages had revisions."""
    if not REVISIONS.exists():
        raise OrdoError("this workspace is from an earlier Ordo; run `ordo init .` to renew it")


def require_revision(stage: str) -> None:
    """Refuse to run under another revision, since DVC would cache the output as that one's."""
    require_revisions_file()
    wanted = read_yaml(REVISIONS).get(stage)
    installed = read_yaml(TEMPLATE / REVISIONS)[stage]
    if wanted != installed:
        raise OrdoError(
            f"{REVISIONS} asks for revision {wanted} of {stage}, and this Ordo has {installed}; "
            "run `ordo init .` to use this Ordo, or install the one that the workspace was made by"
        )


def code_digest(stage: str) -> str:
    """Hash a stage's revision and its source files, which in a clone may have been edited."""
    declaration = read_yaml(TEMPLATE / "dvc.yaml")["stages"][stage]
    dependencies = declaration.get("do", declaration)["deps"]
    files = [file for path in dependencies if path.startswith(CODE) for file in _source_files(path)]
    revision = read_yaml(TEMPLATE / REVISIONS)[stage]
    return digest(revision, [file_sha256(file) for file in files])


def _source_files(dependency: str) -> list[Path]:
    """Find the files of one of a clone's dependencies on code, in a clone or in the wheel."""
    if Path(dependency).is_relative_to("pipeline/ordo"):
        path = PACKAGE / Path(dependency).relative_to("pipeline/ordo")
    else:
        path = TEMPLATE / dependency
    return sorted(path.rglob("*.py")) if path.is_dir() else [path]
