"""Find the workspace that a command runs in."""

import re
from pathlib import Path

from ordo.errors import OrdoError


def is_workspace(folder: Path) -> bool:
    """Whether the folder has a dvc.yaml with Ordo's stages."""
    dvc_file = folder / "dvc.yaml"
    if not dvc_file.is_file():
        return False
    return re.search(rb"stages[. ]check_params", dvc_file.read_bytes()) is not None


def nearest_workspace() -> Path | None:
    """Return the workspace in or above the current folder, as a path from there."""
    here = Path.cwd()
    relative = Path()
    for folder in [here, *here.parents]:
        if is_workspace(folder):
            return relative
        relative /= ".."
    return None


def find_workspace() -> Path:
    """Return the nearest workspace, or say how to make one."""
    workspace = nearest_workspace()
    if workspace is None:
        raise OrdoError(f"{Path.cwd()} is not in an Ordo workspace; make one with `ordo init DIR`")
    return workspace
