"""Tell from dvc.lock whether the parts of a run were made from each other."""

import hashlib
import json
from pathlib import Path, PurePosixPath
from typing import Any

from ordo.errors import OrdoError
from ordo.params.yaml import read_yaml

_PARTS = ("models", "embeddings", "orderers", "pairs", "plans", "generators", "generations")
_CRITICS = PurePosixPath("data/critics")
"""A generation depends on the whole folder, which no one stage makes."""


def require_matching_parts(workspace: Path, run: Path) -> None:
    """Params, data and code may have moved on since: the model is then old, but whole."""
    if not (workspace / "dvc.lock").exists():
        return
    stages = read_yaml(workspace / "dvc.lock")["stages"]
    outputs = {
        PurePosixPath(output["path"]): (name, output["md5"])
        for name, stage in stages.items()
        for output in stage.get("outs", [])
    }

    def maker(path: PurePosixPath) -> str:
        for folder in (path, *path.parents):
            if folder in outputs:
                return outputs[folder][0]
        raise OrdoError(f"dvc.lock does not say how {path} was made; run `dvc repro`")

    def current(path: PurePosixPath) -> str:
        # Gigabytes of vectors, which no command loads, so the lock's word is enough.
        stored = path.parent.name == "embeddings" and path in outputs
        return outputs[path][1] if stored else _md5(workspace / path)

    last = maker(PurePosixPath(run.relative_to(workspace).as_posix()))
    waiting, seen = [last], set[tuple[PurePosixPath, str]]()
    for name in waiting:
        for part in _parts(stages[name]) - seen:
            seen.add(part)
            if current(part[0]) != part[1]:
                fault = f"{part[0]} has changed since {name} ran, so the model's parts don't fit"
                raise OrdoError(f"{fault}; run `dvc repro {last}`")
            waiting += [maker(part[0])] if part[0] != _CRITICS else []


def _parts(stage: dict[str, Any]) -> set[tuple[PurePosixPath, str]]:
    used = {(PurePosixPath(each["path"]), each["md5"]) for each in stage.get("deps", [])}
    kinds = [("data", table) for table in _PARTS] + [_CRITICS.parts]
    return {each for each in used if each[0].parts[:2] in kinds and "none" not in each[0].parts}


def _md5(path: Path) -> str:
    """As DVC names a file or a folder in its cache. DVC itself would take seconds to start."""
    if path.is_dir():
        files = (file for file in path.rglob("*") if file.is_file())
        names = sorted(file.relative_to(path).as_posix() for file in files)
        listed = json.dumps([{"md5": _md5(path / name), "relpath": name} for name in names])
        return hashlib.md5(listed.encode()).hexdigest() + ".dir"
    if not path.exists():
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "md5").hexdigest()
