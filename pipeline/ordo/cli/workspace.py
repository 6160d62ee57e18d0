"""Find the workspace that a command runs in, and the files that Ordo ships."""

from pathlib import Path

from ordo.errors import OrdoError

PACKAGE = Path(__file__).resolve().parent.parent
TEMPLATE = PACKAGE / "template" if (PACKAGE / "template").is_dir() else PACKAGE.parent.parent
"""Where dvc.yaml, the stages, the presets and the demo data are: in the wheel, or in a clone."""


def is_workspace(folder: Path) -> bool:
    stages = folder / "dvc.yaml"
    return stages.is_file() and b"stages.check_params" in stages.read_bytes()


def nearest_workspace() -> Path | None:
    """The workspace here or above, as a path from here."""
    here = Path.cwd()
    for levels, folder in enumerate([here, *here.parents]):
        if is_workspace(folder):
            return Path(*[".."] * levels)
    return None


def find_workspace() -> Path:
    if workspace := nearest_workspace():
        return workspace
    raise OrdoError(f"{Path.cwd()} is not in an Ordo workspace; make one with `ordo init DIR`")


def presets() -> dict[str, Path]:
    return {path.stem: path for path in sorted((TEMPLATE / "presets").glob("*.yaml"))}
