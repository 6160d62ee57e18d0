"""What stands for a stage's code: its revision, and the files that a clone lists for it."""

from pathlib import Path

from ordo.artifacts.digests import digest, file_sha256
from ordo.errors import OrdoError
from ordo.params.yaml import read_yaml
from ordo.workspace.template import CODE, PACKAGE, TEMPLATE

REVISIONS = Path("revisions.yaml")


def require_revisions_file() -> None:
    if not REVISIONS.exists():
        raise OrdoError("this workspace is from an earlier Ordo; run `ordo init .` to renew it")


def require_revision(stage: str) -> None:
    """Otherwise DVC would cache this code's output as that of another revision."""
    require_revisions_file()
    wanted = read_yaml(REVISIONS).get(stage)
    installed = read_yaml(TEMPLATE / REVISIONS)[stage]
    if wanted != installed:
        raise OrdoError(
            f"{REVISIONS} asks for revision {wanted} of {stage}, and this Ordo has {installed}; "
            "run `ordo init .` to use this Ordo, or install the one that the workspace was made by"
        )


def code_key(stage: str) -> str:
    """A digest of the stage's code. The local store needs it, since code can be edited."""
    declared = read_yaml(TEMPLATE / "dvc.yaml")["stages"][stage]
    listed = (path for path in declared.get("do", declared)["deps"] if path.startswith(CODE))
    files = [file for path in listed for file in _source_files(path)]
    return digest(read_yaml(TEMPLATE / REVISIONS)[stage], list(map(file_sha256, files)))


def _source_files(listed: str) -> list[Path]:
    in_package = Path(listed).is_relative_to("pipeline/ordo")
    path = PACKAGE / Path(listed).relative_to("pipeline/ordo") if in_package else TEMPLATE / listed
    return sorted(path.rglob("*.py")) if path.is_dir() else [path]
