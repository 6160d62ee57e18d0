"""Tell from dvc.lock whether a run's parts were made from each other, and from today's params."""

from collections.abc import Container
from pathlib import Path, PurePosixPath
from typing import Any

from ordo.errors import OrdoError
from ordo.params.checks import prepared
from ordo.params.pins import without_pins
from ordo.params.schema import Params
from ordo.params.slots import Key
from ordo.params.yaml import read_yaml

_LOADED = ("models", "orderers", "pairs", "plans", "generators", "generations", "critics")
"""The folders of data/ whose files are checked. For the others, the lock's word is enough."""
_CRITICS = PurePosixPath("data/critics")
"""A generation depends on the whole folder, which no one stage makes."""
_DESCRIPTIONS = ("stand_in_for", "credit", "coco")
"""Keys that change no model."""


class Lock:
    def __init__(self, workspace: Path) -> None:
        self._workspace = workspace
        path = workspace / "dvc.lock"
        self._stages = read_yaml(path)["stages"] if path.exists() else {}
        self._outputs = {
            PurePosixPath(output["path"]): (name, output["md5"])
            for name, stage in self._stages.items()
            for output in stage.get("outs", [])
        }

    def require_matching_parts(self, run: Path) -> None:
        """Params, data and code may have moved on since: the model is then old, but whole."""
        if self._stages:
            self._require_made_from(run, (*_LOADED, "embeddings"))

    def require_current(self, params: Params, key: Key, run: Path) -> None:
        """A model's card quotes params.yaml, so that must be what the model was made from."""
        last = self._maker(run.relative_to(self._workspace))
        values = prepared(read_yaml(self._workspace / "params.yaml"), self._workspace)
        for needed in params.needed_by([key]):
            folder = Path("data", needed.table.removeprefix("systems."), needed.name)
            stages = [last] if needed == key else []
            if needed.table != "orderings":
                stages.append(self._maker(folder))
            for stage in stages:
                locked = self._stages[stage].get("params", {}).get("params.yaml", {})
                entry = values
                for part in str(needed).split("."):
                    entry = entry[part]
                if _essence(locked.get(str(needed), entry)) != _essence(entry):
                    cure = f"run `dvc repro {last}` first"
                    raise OrdoError(f"the stage {stage} is out of date; {cure}")
        data = ("sources", "corpora", "concept_sets", "graphs", "walks", "embeddings")
        self._require_made_from(run, (*_LOADED, *data))

    def _require_made_from(self, run: Path, tables: Container[str]) -> None:
        """Follow the run's dependencies back, through these folders of data/."""
        last = self._maker(run.relative_to(self._workspace))
        waiting = [last]
        seen: set[tuple[PurePosixPath, str]] = set()
        for name in waiting:
            for path, md5 in sorted(_inputs(self._stages[name], tables) - seen):
                seen.add((path, md5))
                if self._md5(path) != md5:
                    fault = f"{path} has changed since {name} ran, so the model's parts don't fit"
                    raise OrdoError(f"{fault}; run `dvc repro {last}`")
                if path != _CRITICS:
                    waiting.append(self._maker(Path(path)))

    def _maker(self, path: Path) -> str:
        output = PurePosixPath(path.as_posix())
        for folder in (output, *output.parents):
            if folder in self._outputs:
                return self._outputs[folder][0]
        raise OrdoError(f"dvc.lock does not say how {output} was made; run `dvc repro`")

    def _md5(self, path: PurePosixPath) -> str:
        if path in self._outputs and path.parts[1] not in _LOADED:
            return self._outputs[path][1]
        return _dvc_md5(self._workspace / path) if (self._workspace / path).exists() else ""


def _inputs(stage: dict[str, Any], tables: Container[str]) -> set[tuple[PurePosixPath, str]]:
    used = {(PurePosixPath(each["path"]), each["md5"]) for each in stage.get("deps", [])}
    in_data = ((path, md5) for path, md5 in used if path.parts[0] == "data" and path.parts[1:])
    return {(x, md5) for x, md5 in in_data if x.parts[1] in tables and "none" not in x.parts}


def _essence(entry: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in without_pins(entry).items() if key not in _DESCRIPTIONS}


def _dvc_md5(path: Path) -> str:
    """Ask DVC's own library. `dvc status` would take seconds, and fail while a stage runs."""
    from dvc_data.hashfile.build import build
    from dvc_data.hashfile.db import HashFileDB
    from dvc_objects.fs import localfs

    no_cache = HashFileDB(localfs, str(path.absolute()))
    _, _, hashed = build(no_cache, str(path.absolute()), localfs, "md5", dry_run=True)
    return str(hashed.hash_info.value)
