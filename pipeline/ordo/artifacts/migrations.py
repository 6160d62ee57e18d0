"""Every step from one format of what users store to the next.

A kind is a card's file name, a Parquet table's `ordo.kind`, `params.yaml` or `workspace`. Each
starts at format 1. To change one, add a step here: the readers and `ordo init .` do the rest.
"""

import json
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ordo.errors import OrdoError

Values = dict[str, Any]
Step = Callable[[Any, Path], Any]
"""From what was read, and the folder that it lies in, to the same in the next format."""

PARAMS = "params.yaml"

_NEWEST_AT_FORMAT_1 = {
    "english": 2,
    "english-large": 1,
    "multilingual": 2,
    "writer": 2,
    "writer-large": 2,
}
"""The ready models' versions."""


def current_format(kind: str) -> int:
    return 1 + sum(stepped == kind for stepped, _ in STEPS)


def migrate(kind: str, found: Any, stored: Any, path: Path) -> Any:
    """Bring what was read from `path` in the format `found` up to the current format."""
    known = current_format(kind)
    if found not in range(1, known + 1):
        raise OrdoError(f"{path} has format {found!r}, but this Ordo reads {known}; upgrade Ordo")
    for version in range(int(found), known):
        stored = STEPS[kind, version](stored, path.parent)
    return stored


def migrate_params(values: Any, folder: Path) -> None:
    """Change a workspace's params in place. What is not valid is left for their check to refuse."""
    known = current_format(PARAMS)
    if isinstance(values, dict) and values.get("format") in range(1, known):
        migrate(PARAMS, values["format"], values, folder / PARAMS)
        values["format"] = known


# Cards


def _fill_decoding(card: Values, _: Path) -> Values:
    """Format 1 could lack what was fitted by later commits, and its settings had a corpus."""
    card["settings"].pop("corpus", None)
    return {"opinion_weight": 0.0, "blend": None, "checker": {}, "consensus": None} | card


def _fill_counts(card: Values, _: Path) -> Values:
    """Format 1 of a corpus's counts could lack these."""
    return {"notes": [], "parts": {}} | card if "documents" in card else card


def _forget_default_key(card: Values, _: Path) -> Values:
    """Format 1 named OpenAI's variable even where the user had not, so any host got that key."""
    endpoint = card["settings"].get("endpoint")
    if endpoint and endpoint.get("key_variable") == "OPENAI_API_KEY":
        del endpoint["key_variable"]
    return card


def _fill_provenance(card: Values, _: Path) -> Values:
    """Format 1 could lack keys that `ordo init --model` reads."""
    for generator in _entries(card["params"], "generators").values():
        generator.setdefault("tune", True)
        generator.setdefault("examples", {}).setdefault("unordered", 0.0)
    for generation in _entries(card["params"], "generations").values():
        generation.setdefault("tidy", False)
    return card


# Params


def _params_to_2(values: Values, folder: Path) -> Values:
    """Name each ready model with its version, and move other systems and corpora to `systems`."""
    for table in ("orderers", "generators", "critics"):
        for entry in _entries(values, table).values():
            _version_start(entry, folder)
    _move_transfers(values)
    _move_others(values, folder)
    return values


def _version_start(entry: Values, folder: Path) -> None:
    """In `start_from`, a bare name meant version 1."""
    name = str(entry.get("start_from"))
    if name in _NEWEST_AT_FORMAT_1 and not (folder / name).is_dir():
        entry["start_from"] = f"{name}@1"


def _move_transfers(values: Values) -> None:
    """An ordering with a `corpus` becomes a transfer of the same ordering without it."""
    orderings = _entries(values, "orderings")
    corpora = {name: entry["corpus"] for name, entry in orderings.items() if "corpus" in entry}
    for name in corpora:
        values["orderings"][name] = {k: v for k, v in orderings[name].items() if k != "corpus"}
    moved = {name: values["orderings"].pop(name) for name in corpora if corpora[name] != "none"}
    for name, ordering in moved.items():
        same = (key for key, entry in values["orderings"].items() if entry == ordering)
        own = next(same, None) or _free_name(str(ordering.get("orderer")), [*orderings, *moved])
        values["orderings"].setdefault(own, ordering)
        orderings[own] = ordering
        _systems(values, "transfers")[name] = {"ordering": own, "corpus": corpora[name]}


def _move_others(values: Values, folder: Path) -> None:
    """In `report.others`, a bare name meant the newest version, and indices were gold places."""
    report = values.get("report")
    others = _entries(report, "others")
    for name, other in others.items():
        system = {key: value for key, value in other.items() if value not in ("none", None)}
        system.setdefault("path", "data/none")
        if system.pop("indices", False):
            system["indices_into"] = "gold"
        model = str(system.pop("model", ""))
        if model and (folder / Path(model).expanduser()).is_dir():
            system["path"] = Path(model).expanduser().as_posix()
        elif model in _NEWEST_AT_FORMAT_1:
            system["model"] = f"{model}@{_NEWEST_AT_FORMAT_1[model]}"
        elif model:
            system["model"] = model
        table = "generations" if "sets" in system else "orderings"
        taken = [*_entries(values, table), *_systems(values, table)]
        taken += _entries(values["systems"], "transfers")
        _systems(values, table)[_free_name(name, taken)] = system
    if isinstance(report, dict) and report.get("others") == others:
        del report["others"]
        if not report:
            del values["report"]


def _entries(values: Any, table: str) -> dict[str, Values]:
    """A table's entries, or as many of them as have the right shape."""
    entries = values.get(table) if isinstance(values, dict) else None
    pairs = entries.items() if isinstance(entries, dict) else ()
    return {name: entry for name, entry in pairs if isinstance(entry, dict)}


def _systems(values: Values, table: str) -> Values:
    return values.setdefault("systems", {}).setdefault(table, {})


def _free_name(name: str, taken: list[str]) -> str:
    candidates = [name, *(f"{name}-{number}" for number in range(2, len(taken) + 3))]
    return next(candidate for candidate in candidates if candidate not in taken)


# Workspaces


def _workspace_to_2(lock: Values, folder: Path) -> Values:
    """Remove the links to the code, and the lists through which stages saw code and params.

    `lock` is dvc.lock. It gets the entries that those lists held, which `ordo export` looks for.
    """
    stages = lock.get("stages", {})
    for name in ("check_params", "list_code"):
        stages.pop(name, None)
    for stage in stages.values():
        entries = stage.setdefault("params", {}).setdefault(PARAMS, {})
        entries.update(_listed_entries(stage, folder))
        for key, entry in _entries(stage["params"], PARAMS).items():
            _version_start(entry, folder)
            if key.startswith("orderings.") and entry.get("corpus") == "none":
                del entry["corpus"]
    made = [folder / "data" / name for name in ("checked", "code", "inputs")]
    made += folder.glob("results/*/runs/none")
    if (folder / "pipeline/dvc.yaml").exists():
        names = ("dvc.yaml", "dvc.lock", "linked", "recheck", ".gitignore")
        made += (folder / "pipeline" / name for name in names)
    links = [folder / name for name in ("pipeline/ordo", "stages") if (folder / name).is_symlink()]
    for path in made + links:
        _remove(path)
    if (folder / "pipeline").is_dir() and not any((folder / "pipeline").iterdir()):
        (folder / "pipeline").rmdir()
    _renew_gitignore(folder)
    return lock


def _listed_entries(stage: Values, folder: Path) -> Iterator[tuple[str, Values]]:
    for dependency in stage.get("deps", []):
        listing = folder / dependency["path"]
        if dependency["path"].startswith("data/inputs/") and listing.is_file():
            listed = json.loads(listing.read_bytes())
            if "entry" in listed:
                yield f"{listing.parent.name}.{listing.name}", listed["entry"]


def _renew_gitignore(folder: Path) -> None:
    """Where the code was copied, and may have been edited, it stays and is still ignored."""
    ignore = folder / ".gitignore"
    if ignore.exists():
        names = ("pipeline/ordo", "pipeline/recheck", "stages")
        gone = {f"/{name}".encode() for name in names if not (folder / name).exists()}
        lines = [line for line in ignore.read_bytes().splitlines() if line not in gone]
        renewed = (b"/data/?*" if line == b"/data/*" else line for line in lines)
        ignore.write_bytes(b"".join(line + b"\n" for line in renewed))


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


STEPS: dict[tuple[str, int], Step] = {
    ("counts.json", 1): _fill_counts,
    ("decoding.json", 1): _fill_decoding,
    ("generator.json", 1): _forget_default_key,
    ("provenance.json", 1): _fill_provenance,
    (PARAMS, 1): _params_to_2,
    ("workspace", 1): _workspace_to_2,
}
"""For each kind and format, the step to the next format."""
