"""The files that Ordo ships for a workspace."""

from pathlib import Path

from ordo.artifacts.atomic import copy

PACKAGE = Path(__file__).resolve().parent.parent
TEMPLATE = PACKAGE / "template" if (PACKAGE / "template").is_dir() else PACKAGE.parent.parent
"""Where dvc.yaml, the stages, the presets and the demo data are: in the wheel, or in a clone."""

CODE = ("pipeline/ordo", "stages/")
"""How the dependencies on code start, which only a clone's dvc.yaml has."""


def presets() -> dict[str, Path]:
    """Return the file of each of Ordo's presets, by its name."""
    return {path.stem: path for path in sorted((TEMPLATE / "presets").glob("*.yaml"))}


def copy_named_data(workspace: Path, params: str) -> None:
    """Copy each of Ordo's own folders of data, if the text of the params names it."""
    for name in ("data/demo", "data/written"):
        if name in params and not (workspace / name).exists():
            copy(TEMPLATE / name, workspace / name)
