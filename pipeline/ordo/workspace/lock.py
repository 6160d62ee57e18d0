"""Tell from dvc.lock whether a run's parts were made from each other, and from today's params."""

from collections.abc import Container, Iterator
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from ordo.errors import OrdoError
from ordo.params.checks import current_unpinned
from ordo.params.nested import look_up
from ordo.params.pins import without_pins
from ordo.params.schema import Params
from ordo.params.slots import Key
from ordo.params.yaml import read_yaml

_MODEL_FOLDERS = ("models", "orderers", "pairs", "plans", "generators", "generations", "critics")
"""The folders of data/ whose files are hashed again. For the others, the lock is trusted."""
_DATA_FOLDERS = ("sources", "corpora", "concept_sets", "graphs", "walks", "embeddings")
_CRITICS = PurePosixPath("data/critics")
"""A generation depends on this whole folder, which no one stage makes."""
_DESCRIPTIVE_KEYS = ("stand_in_for", "credit", "coco")
"""Keys that change no model."""


class _Output(NamedTuple):
    stage: str
    md5: str


class Lock:
    """A workspace's dvc.lock."""

    def __init__(self, workspace: Path) -> None:
        self._workspace = workspace
        path = workspace / "dvc.lock"
        self._stages = read_yaml(path)["stages"] if path.exists() else {}
        self._outputs = {
            PurePosixPath(output["path"]): _Output(name, output["md5"])
            for name, stage in self._stages.items()
            for output in stage.get("outs", [])
        }

    def require_matching_parts(self, run: Path) -> None:
        """Refuse a run whose model is only partly remade.

        The params, data and code may have changed since it ran: the model is then old, but whole.
        """
        if self._stages:
            self._require_unchanged_inputs(run, (*_MODEL_FOLDERS, "embeddings"))

    def require_current(self, params: Params, key: Key, run: Path) -> None:
        """Refuse a run that was not made from today's params, which its model card would quote."""
        last_stage = self._stage_that_made(run.relative_to(self._workspace))
        values = current_unpinned(read_yaml(self._workspace / "params.yaml"), self._workspace)
        for needed in params.needed_by([key]):
            stages = [last_stage] if needed == key else []
            # An ordering has no artifact under data/, but only its run.
            if needed.table != "orderings":
                artifact = Path("data", needed.table.removeprefix("systems."), needed.name)
                stages.append(self._stage_that_made(artifact))
            for stage in stages:
                if not self._ran_with(stage, needed, look_up(values, str(needed))):
                    cure = f"run `dvc repro {last_stage}` first"
                    raise OrdoError(f"the stage {stage} is out of date; {cure}")
        self._require_unchanged_inputs(run, (*_MODEL_FOLDERS, *_DATA_FOLDERS))

    def _ran_with(self, stage: str, key: Key, entry: dict[str, Any]) -> bool:
        """Whether a stage last ran with this entry, as far as the lock can tell."""
        locked = self._stages[stage].get("params", {}).get("params.yaml", {})
        if str(key) not in locked:
            return True
        return _deciding_keys(locked[str(key)]) == _deciding_keys(entry)

    def _require_unchanged_inputs(self, run: Path, folders: Container[str]) -> None:
        """Follow a run's dependencies back through these folders of data/, and check each."""
        last_stage = self._stage_that_made(run.relative_to(self._workspace))
        waiting = [last_stage]
        checked = set()
        while waiting:
            stage = waiting.pop(0)
            for path, md5 in sorted(_data_inputs(self._stages[stage], folders)):
                if (path, md5) in checked:
                    continue
                checked.add((path, md5))
                if self._current_md5(path) != md5:
                    fault = f"{path} has changed since {stage} ran, so the model's parts don't fit"
                    raise OrdoError(f"{fault}; run `dvc repro {last_stage}`")
                if path != _CRITICS:
                    waiting.append(self._stage_that_made(Path(path)))

    def _stage_that_made(self, path: Path) -> str:
        output = PurePosixPath(path.as_posix())
        for folder in (output, *output.parents):
            if folder in self._outputs:
                return self._outputs[folder].stage
        raise OrdoError(f"dvc.lock does not say how {output} was made; run `dvc repro`")

    def _current_md5(self, path: PurePosixPath) -> str | None:
        if path in self._outputs and path.parts[1] not in _MODEL_FOLDERS:
            return self._outputs[path].md5
        on_disk = self._workspace / path
        return _dvc_md5(on_disk) if on_disk.exists() else None


def _data_inputs(
    stage: dict[str, Any], folders: Container[str]
) -> Iterator[tuple[PurePosixPath, str]]:
    """Yield each artifact in these folders of data/ that a stage read, with its hash then."""
    for dependency in stage.get("deps", []):
        path = PurePosixPath(dependency["path"])
        in_data = len(path.parts) > 1 and path.parts[0] == "data"
        if in_data and path.parts[1] in folders and "none" not in path.parts:
            yield path, dependency["md5"]


def _deciding_keys(entry: dict[str, Any]) -> dict[str, Any]:
    entry = without_pins(entry)
    return {key: value for key, value in entry.items() if key not in _DESCRIPTIVE_KEYS}


def _dvc_md5(path: Path) -> str:
    """Hash a path with DVC's library. `dvc status` takes seconds, and fails while a stage runs."""
    from dvc_data.hashfile.build import build
    from dvc_data.hashfile.db import HashFileDB
    from dvc_objects.fs import localfs

    no_cache = HashFileDB(localfs, str(path.absolute()))
    _, _, hashed = build(no_cache, str(path.absolute()), localfs, "md5", dry_run=True)
    return str(hashed.hash_info.value)
