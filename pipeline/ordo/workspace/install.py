"""Put Ordo's files in a workspace, or renew them there and keep what is the user's."""

import logging
import re
import shutil
import subprocess
from copy import deepcopy
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from ordo.artifacts.atomic import write_text
from ordo.artifacts.migrations import RETIRED_STAGES, migrate, migrate_params, workspace_format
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

_PATTERN_FILES = (".gitignore", ".gitattributes", ".dvcignore", ".dvc/.gitignore")
"""Files of patterns, to which the user may have added lines."""

logger = logging.getLogger(__name__)


def create_workspace(folder: Path) -> None:
    """Write all of a new workspace but its params."""
    write_text(folder / ".dvc/config", _shipped(".dvc/config"))
    _write_files(folder)
    write_text(folder / "dvc.yaml", _installed_stages())
    folders_above = [folder, *folder.resolve().parents]
    if not shutil.which("git"):
        write_text(folder / ".dvc/config.local", "[core]\n    no_scm = true\n")
    elif not any((above / ".git").exists() for above in folders_above):
        subprocess.run(["git", "init", "--quiet"], cwd=folder, check=True)


def renew_workspace(folder: Path) -> None:
    """Bring a workspace up to the installed Ordo. In a clone, git renews all but the params."""
    code = folder / "pipeline/ordo"
    is_clone = (code / "stages.py").is_file() and not code.is_symlink()
    if is_clone:
        _migrate_workspace(folder)
    else:
        # This comes first because it can refuse, and then nothing should have changed.
        stages = _with_own_stages(folder / "dvc.yaml")
        _migrate_workspace(folder)
        _replace(folder / "dvc.yaml", stages)
        _write_files(folder)
    replace_links(folder)
    params = folder / "params.yaml"
    _replace(params, renewed_params(params.read_text(encoding="utf-8"), folder))


def renewed_params(text: str, folder: Path) -> str:
    """Return params in the current format and with their pins.

    If that would change nothing but the number of the format, the text stays as it is.
    """

    def renew(values: Any) -> None:
        migrate_params(values, folder)
        add_pins(values, folder)

    origin = str(folder / "params.yaml")
    old_values = parse_yaml(text, origin)
    check_params(old_values, origin, folder)
    new_text = edit_yaml(text, origin, renew)
    new_values = parse_yaml(new_text, origin)
    new_values["format"] = old_values["format"]
    return text if new_values == old_values else new_text


def _migrate_workspace(folder: Path) -> None:
    path = folder / "dvc.lock"
    lock = read_yaml(path) if path.exists() else {}
    migrated = migrate("workspace", workspace_format(folder), deepcopy(lock), path)
    if migrated != lock:
        write_text(path, format_yaml(migrated))


def _write_files(folder: Path) -> None:
    """Write the constant files and the revisions, and add Ordo's lines to the files of patterns."""
    for name in _PATTERN_FILES:
        path = folder / name
        lines = path.read_bytes().splitlines() if path.exists() else []
        missing = [line for line in _shipped(name).encode().splitlines() if line not in lines]
        if missing:
            path.write_bytes(b"".join(line + b"\n" for line in lines + missing))
    for name in (*_CONSTANTS, str(REVISIONS)):
        write_text(folder / name, _shipped(name))


def _installed_stages() -> str:
    """Return the clone's dvc.yaml, with the installed package in place of the clone's code."""
    lines = _shipped("dvc.yaml").splitlines(keepends=True)
    text = "".join(line for line in lines if not line.lstrip(" -").startswith(CODE))
    return text.replace("python -m stages.", "python -m ordo.stages ")


def _with_own_stages(path: Path) -> str:
    """Return Ordo's dvc.yaml, with the stages and other keys that the user has added at `path`."""
    shipped_text = _installed_stages()
    shipped = parse_yaml(shipped_text, "dvc.yaml")
    read_yaml(path)  # This refuses in plain words a file that is not YAML.
    old = YAML().load(path.read_bytes())
    new = YAML().load(shipped_text)
    for name, stage in old.pop("stages").items():
        if name in (*shipped["stages"], *RETIRED_STAGES) and _runs_ordo(name, stage):
            continue
        if name in shipped["stages"]:
            raise OrdoError(f"{path}: Ordo now has a stage {name} too; give yours another name")
        new["stages"][name] = stage
    for key, value in old.items():
        if key == "vars":
            new[key] += [item for item in value if not _is_ordos_default(item, shipped)]
        elif key in shipped:
            new[key] += [item for item in value if item not in shipped[key]]
        else:
            new[key] = value
    return shipped_text if new == shipped else format_yaml(new)


def _runs_ordo(name: str, stage: Any) -> bool:
    """Whether a stage's command starts Ordo's stage of that name."""
    command = str(stage.get("do", stage).get("cmd"))
    return re.search(rf"-m (stages\.|ordo\.stages ){re.escape(name)}\b", command) is not None


def _is_ordos_default(item: Any, shipped: Any) -> bool:
    """Whether an item of `vars` only gives defaults to Ordo's optional tables."""
    optional_tables = shipped["vars"][0].keys()
    return isinstance(item, dict) and item.keys() <= optional_tables


def _replace(path: Path, text: str) -> None:
    """Write a file if its text differs, and keep the old one beside it."""
    if path.read_text(encoding="utf-8") != text:
        old = path.with_name(f"{path.name}.old")
        shutil.copyfile(path, old)
        write_text(path, text)
        logger.info(f"Renewed {path}. The old file is kept as {old}.")


def _shipped(name: str) -> str:
    return (TEMPLATE / name).read_text(encoding="utf-8")
