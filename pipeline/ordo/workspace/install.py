"""Put Ordo's files in a workspace, or renew them there and keep what is the user's."""

import logging
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from ordo.artifacts.atomic import write_text
from ordo.artifacts.migrations import migrate, migrate_params
from ordo.errors import OrdoError
from ordo.params.checks import check_params
from ordo.params.pins import add_pins
from ordo.params.yaml import edit_yaml, format_yaml, parse_yaml, read_yaml
from ordo.workspace.own import replace_links
from ordo.workspace.revisions import REVISIONS
from ordo.workspace.template import CODE, TEMPLATE

_CONSTANTS = (
    "data/none",
    "data/critics/none",
    "data/embeddings/none/training.sha256",
    "data/generations/none",
    "data/models/none",
    "data/walks/none",
    "logs/none.tsv",
)
"""Files that DVC needs to find: where a key is `none`, and where nothing has been trained."""

_LISTS = (".gitignore", ".gitattributes", ".dvcignore", ".dvc/.gitignore")
"""Files of patterns, to which the user may have added lines."""

logger = logging.getLogger(__name__)


def create_workspace(folder: Path) -> None:
    """Write all of a new workspace but its params."""
    write_text(folder / ".dvc/config", _shipped(".dvc/config"))
    _write_files(folder)
    write_text(folder / "dvc.yaml", _installed_stages())
    if not shutil.which("git"):
        write_text(folder / ".dvc/config.local", "[core]\n    no_scm = true\n")
    elif not any((each / ".git").exists() for each in [folder, *folder.resolve().parents]):
        subprocess.run(["git", "init", "--quiet"], cwd=folder, check=True)


def renew_workspace(folder: Path) -> None:
    """Bring a workspace up to the installed Ordo. In a clone, git renews all but the params."""
    launcher = folder / "pipeline/ordo/stages.py"
    is_clone = launcher.is_file() and not launcher.parent.is_symlink()
    stages = "" if is_clone else _with_own_stages(folder / "dvc.yaml")
    if not (folder / REVISIONS).exists() or (folder / "data/code").exists():
        _migrate_workspace(folder)
    if not is_clone:
        _replace(folder / "dvc.yaml", stages)
        _write_files(folder)
    replace_links(folder)
    params = folder / "params.yaml"
    text = params.read_text(encoding="utf-8")
    _replace(params, renewed_params(text, folder))


def renewed_params(text: str, folder: Path) -> str:
    """The params in the current format and with their pins. If that changes no entry, the same."""

    def renew(values: Any) -> None:
        migrate_params(values, folder)
        add_pins(values, folder)

    origin = str(folder / "params.yaml")
    stored = parse_yaml(text, origin)
    check_params(stored, origin, folder)
    renewed = edit_yaml(text, origin, renew)
    return text if parse_yaml(renewed, origin) | {"format": stored["format"]} == stored else renewed


def _migrate_workspace(folder: Path) -> None:
    path = folder / "dvc.lock"
    lock = migrate("workspace", 1, read_yaml(path) if path.exists() else {}, path)
    if lock:
        write_text(path, format_yaml(lock))


def _write_files(folder: Path) -> None:
    for name in _LISTS:
        path = folder / name
        own = path.read_bytes() if path.exists() else b""
        shipped = _shipped(name).encode().splitlines()
        missing = [line for line in shipped if line not in own.splitlines()]
        if missing:
            path.write_bytes(b"".join(line + b"\n" for line in own.splitlines() + missing))
    for name in (*_CONSTANTS, str(REVISIONS)):
        write_text(folder / name, _shipped(name))


def _installed_stages() -> str:
    """The clone's dvc.yaml, with the installed package in place of the clone's code."""
    lines = _shipped("dvc.yaml").splitlines(keepends=True)
    text = "".join(line for line in lines if not line.lstrip(" -").startswith(CODE))
    return text.replace("python -m stages.", "python -m ordo.stages ")


def _with_own_stages(path: Path) -> str:
    """Ordo's dvc.yaml, with the stages and the other keys that the user has added at `path`."""
    text = _installed_stages()
    shipped = parse_yaml(text, "dvc.yaml")
    read_yaml(path)  # To refuse in plain words what is not YAML.
    old = YAML().load(path.read_bytes())
    new = YAML().load(text)
    for name, stage in old.pop("stages").items():
        if _is_ordos(name, stage, [*shipped["stages"], "list_code"]):
            continue
        if name in shipped["stages"]:
            raise OrdoError(f"{path}: Ordo now has a stage {name} too; give yours another name")
        new["stages"][name] = stage
    tables = shipped["vars"][0].keys()
    for key, value in old.items():
        if key == "vars":
            new[key] += [x for x in value if not (isinstance(x, dict) and x.keys() <= tables)]
        elif key in shipped:
            new[key] += [item for item in value if item not in shipped[key]]
        else:
            new[key] = value
    return text if new == shipped else format_yaml(new)


def _is_ordos(name: str, stage: Any, names: list[str]) -> bool:
    command = stage.get("do", stage).get("cmd")
    runs_ordo = re.search(rf"-m (stages\.|ordo\.stages ){re.escape(name)}\b", str(command))
    return name in names and bool(runs_ordo)


def _replace(path: Path, text: str) -> None:
    if path.read_text(encoding="utf-8") != text:
        old = path.with_name(f"{path.name}.old")
        shutil.copyfile(path, old)
        write_text(path, text)
        logger.info(f"Renewed {path}. The old file is kept as {old}.")


def _shipped(name: str) -> str:
    return (TEMPLATE / name).read_text(encoding="utf-8")
