"""What stages depend on that dvc.yaml cannot name: a part of an entry, and what optional keys name.

DVC fails on a key that an entry lacks. So each such input is written to a small file, and the
stage depends on that.
"""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ordo.artifacts.code import code_checksums
from ordo.artifacts.digests import digest, path_digest
from ordo.params.schema import Params
from ordo.params.slots import Key
from ordo.params.unread import UNREAD, without_unread
from ordo.ready.find import local_export, starting_point
from ordo.sources.settings import NO_PATH

INPUTS = Path("data/inputs")
_FETCH = "ordo.sentences.corpora.fetch"


def listed_keys(keys: Sequence[Key]) -> list[Key]:
    """The files of these entries. An orderer has another for its `pairs`, which trains nothing."""
    own = [key for key in keys if key.table in (*UNREAD, "orderers", "orderings", "critics")]
    return own + [Key("pairs", key.name) for key in keys if key.table == "orderers"]


def input_list(values: dict[str, Any], params: Params, key: Key) -> str:
    """`values` is params.yaml as it is written. Paths are from the working folder."""
    listed: dict[str, Any] = {"paths": list(map(path_digest, named_paths(params, key)))}
    if key.table in UNREAD:
        listed["entry"] = without_unread(key.table, values[key.table][key.name])
    if key.table != "pairs" and (model := params.named_by(key).get("language_model")):
        listed[str(model)] = params.entry(model).model_dump(exclude={"credit"})
    for name in _transfers(params, key):
        source = params.sources[params.corpora[name].source]
        listed.setdefault("transfers", {})[name] = {
            "corpus": params.corpora[name].model_dump(),
            "source": source.model_dump(exclude={"credit"}),
            "files": source.path != NO_PATH and path_digest(Path(source.path)),
            "code": digest(list(code_checksums(_FETCH).values())),
        }
    return json.dumps(listed, sort_keys=True, indent=1) + "\n"


def named_paths(params: Params, key: Key) -> Iterator[Path]:
    """The files and folders on this machine that optional keys name for a list."""
    entry = key.table != "pairs" and params.entry(key)
    if folder := local_export(starting_point(getattr(entry, "start_from", None) or "")):
        yield folder
    model = params.models.get(getattr(entry, "language_model", ""))
    sources = (params.sources[params.corpora[name].source] for name in _transfers(params, key))
    yield from (Path(each.path) for each in (model, *sources) if each and each.path != NO_PATH)


def _transfers(params: Params, key: Key) -> list[str]:
    """The other corpora that an embedding, or an orderer's pairs, are needed on."""
    made = {"embeddings": key, "pairs": Key("orderers", key.name)}.get(key.table)
    runs = filter(params.transfers, params.keys("orderings") if made else [])
    return sorted({params.dataset(run).name for run in runs if made in params.needed_by([run])})
