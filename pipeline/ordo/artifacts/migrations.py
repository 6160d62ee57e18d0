"""Every step from one format of what users store to the next.

A kind is a card's file name, a Parquet table's `ordo.kind`, `params.yaml` or `workspace`. Each
starts at format 1. To change one, add a step here: the readers and `ordo init .` do the rest.
"""

import json
import shutil
from collections.abc import Callable, Iterator
from itertools import chain, count
from pathlib import Path
from typing import Any

from ordo.errors import OrdoError

Values = dict[str, Any]
Step = Callable[[Any, Path], Any]
"""Takes what was read and the folder that it lies in, and returns it in the next format."""

PARAMS = "params.yaml"

_NEWEST_AT_FORMAT_1 = {
    "english": 2,
    "english-large": 1,
    "multilingual": 2,
    "writer": 2,
    "writer-large": 2,
}
"""The version of each ready model that was the newest when params had format 1."""

RETIRED_STAGES = ("list_code",)
"""Stages that Ordo once had, which `ordo init .` must not take for the user's own."""


def current_format(kind: str) -> int:
    """Return the format that this Ordo writes for a kind."""
    return 1 + sum(step_kind == kind for step_kind, _ in STEPS)


def migrate(kind: str, stored_format: Any, content: Any, path: Path) -> Any:
    """Bring the content that was read from `path` up to the current format."""
    current = current_format(kind)
    if stored_format not in range(1, current + 1):
        fault = f"has format {stored_format!r}, but this Ordo reads {current}"
        raise OrdoError(f"{path} {fault}; upgrade Ordo")
    for version in range(int(stored_format), current):
        content = STEPS[kind, version](content, path.parent)
    return content


def migrate_params(values: Any, folder: Path) -> None:
    """Change a workspace's params in place. What is not valid is left for their check to refuse."""
    current = current_format(PARAMS)
    if isinstance(values, dict) and values.get("format") in range(1, current):
        migrate(PARAMS, values["format"], values, folder / PARAMS)
        values["format"] = current


def workspace_format(folder: Path) -> int:
    """Tell a workspace's format from its files.

    Format 1 had data/code and no revisions.yaml. A clone gets revisions.yaml from `git pull`.
    """
    is_first = (folder / "data/code").exists() or not (folder / "revisions.yaml").exists()
    return 1 if is_first else 2


# Cards


def _fill_decoding(card: Values, _: Path) -> Values:
    """Format 1 could lack what was fitted by later commits, and its settings had a corpus."""
    card["settings"].pop("corpus", None)
    return {"opinion_weight": 0.0, "blend": None, "checker": {}, "consensus": None} | card


def _fill_counts(card: Values, _: Path) -> Values:
    """Format 1 of a corpus's counts could lack its notes and parts."""
    is_corpus = "documents" in card
    return {"notes": [], "parts": {}} | card if is_corpus else card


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
    """Turn each ordering with a `corpus` into a transfer of the same ordering without it."""
    orderings = _entries(values, "orderings")
    taken_names = list(orderings)
    moved = {}
    for name, entry in orderings.items():
        if "corpus" not in entry:
            continue
        ordering = {key: value for key, value in entry.items() if key != "corpus"}
        if entry["corpus"] == "none":
            values["orderings"][name] = ordering
        else:
            moved[name] = ordering
            del values["orderings"][name]
    for name, ordering in moved.items():
        equals = [other for other, entry in values["orderings"].items() if entry == ordering]
        if equals:
            home = equals[0]
        else:
            home = _free_name(str(ordering.get("orderer")), taken_names)
            values["orderings"][home] = ordering
            taken_names.append(home)
        transfer = {"ordering": home, "corpus": orderings[name]["corpus"]}
        _systems(values, "transfers")[name] = transfer


def _move_others(values: Values, folder: Path) -> None:
    """Move the entries of `report.others` to `systems`."""
    report = values.get("report")
    others = _entries(report, "others")
    for name, other in others.items():
        system = _as_system(other, folder)
        table = "generations" if "sets" in system else "orderings"
        systems = _systems(values, table)
        transfers = _entries(values["systems"], "transfers")
        systems[_free_name(name, [*_entries(values, table), *systems, *transfers])] = system
    # A malformed entry stays where it is, for the check of params to name.
    if isinstance(report, dict) and report.get("others") == others:
        del report["others"]
        if not report:
            del values["report"]


def _as_system(other: Values, folder: Path) -> Values:
    """In `report.others`, a bare name meant the newest version, and indices were gold places."""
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
    return system


def _entries(values: Any, table: str) -> dict[str, Values]:
    """Return those of a table's entries that have the right shape."""
    entries = values.get(table) if isinstance(values, dict) else None
    if not isinstance(entries, dict):
        return {}
    return {name: entry for name, entry in entries.items() if isinstance(entry, dict)}


def _systems(values: Values, table: str) -> Values:
    return values.setdefault("systems", {}).setdefault(table, {})


def _free_name(name: str, taken: list[str]) -> str:
    """Return the name if it is free, and else the first of NAME-2, NAME-3... that is."""
    candidates = chain([name], (f"{name}-{number}" for number in count(2)))
    return next(candidate for candidate in candidates if candidate not in taken)


# Workspaces


def _workspace_to_2(lock: Values, folder: Path) -> Values:
    """Remove the links to the code, and the lists through which stages saw code and params.

    `lock` is dvc.lock. It gets the entries that those lists held, which `ordo export` looks for.
    """
    stages = lock.get("stages", {})
    for name in ("check_params", *RETIRED_STAGES):
        stages.pop(name, None)
    for stage in stages.values():
        entries = stage.setdefault("params", {}).setdefault(PARAMS, {})
        entries.update(_listed_entries(stage, folder))
        for key, entry in _entries(stage["params"], PARAMS).items():
            _version_start(entry, folder)
            if key.startswith("orderings.") and entry.get("corpus") == "none":
                del entry["corpus"]
    _remove_lists_and_links(folder)
    _renew_gitignore(folder)
    return lock


def _listed_entries(stage: Values, folder: Path) -> Iterator[tuple[str, Values]]:
    """Yield the key and the entry in each file of data/inputs that a stage depended on."""
    for dependency in stage.get("deps", []):
        listing = folder / dependency["path"]
        if dependency["path"].startswith("data/inputs/") and listing.is_file():
            listed = json.loads(listing.read_bytes())
            if "entry" in listed:
                yield f"{listing.parent.name}.{listing.name}", listed["entry"]


def _remove_lists_and_links(folder: Path) -> None:
    for name in ("checked", "code", "inputs"):
        _remove(folder / "data" / name)
    for placeholder in list(folder.glob("results/*/runs/none")):
        _remove(placeholder)
    pipeline = folder / "pipeline"
    if (pipeline / "dvc.yaml").exists():
        for name in ("dvc.yaml", "dvc.lock", "linked", "recheck", ".gitignore"):
            _remove(pipeline / name)
    for code in (pipeline / "ordo", folder / "stages"):
        if code.is_symlink():
            code.unlink()
    if pipeline.is_dir() and not any(pipeline.iterdir()):
        pipeline.rmdir()


def _renew_gitignore(folder: Path) -> None:
    """Drop the lines for what is gone. Code that was copied, and may be edited, stays ignored."""
    gitignore = folder / ".gitignore"
    if not gitignore.exists():
        return
    names = ("pipeline/ordo", "pipeline/recheck", "stages")
    gone = {f"/{name}".encode() for name in names if not (folder / name).exists()}
    lines = [line for line in gitignore.read_bytes().splitlines() if line not in gone]
    lines = [b"/data/?*" if line == b"/data/*" else line for line in lines]
    gitignore.write_bytes(b"".join(line + b"\n" for line in lines))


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
