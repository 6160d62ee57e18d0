"""What stages depend on that dvc.yaml cannot name: a part of an entry, and what optional keys name.

DVC fails on a key that an entry lacks. So each such input is written to a small file, and the
stage depends on that.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ordo.artifacts.code import code_checksums
from ordo.artifacts.digests import digest, path_digest
from ordo.params.schema import Params
from ordo.params.slots import Key
from ordo.params.unread import UNREAD, without_unread
from ordo.ready.find import local_export
from ordo.sources.settings import NO_PATH

INPUTS = Path("data/inputs")
LISTED = (*UNREAD, "orderers", "orderings")
TRANSFER = "ordo.sentences.evaluation.transfer"


def input_list(values: dict[str, Any], params: Params, key: Key) -> str:
    """`values` is params.yaml as it is written. Paths are from the working folder."""
    listed: dict[str, Any] = {"paths": list(map(path_digest, named_paths(params, key)))}
    if key.table in UNREAD:
        listed["entry"] = without_unread(key.table, values[key.table][key.name])
    for each in _fetched(params, key):
        listed[str(each)] = params.entry(each).model_dump(exclude={"credit"})
    if params.transfers(key):
        listed["code"] = digest(list(code_checksums(TRANSFER).values()))
    return json.dumps(listed, sort_keys=True, indent=1) + "\n"


def named_paths(params: Params, key: Key) -> Iterator[Path]:
    """The files and folders on this machine that an entry's optional keys name."""
    entry = params.entry(key)
    if (start := getattr(entry, "start_from", None)) and (folder := local_export(start)):
        yield folder
    paths = (getattr(params.entry(each), "path", NO_PATH) for each in _fetched(params, key))
    yield from (Path(path) for path in paths if path != NO_PATH)


def _fetched(params: Params, key: Key) -> list[Key]:
    """The entries that optional slots name. Their stages may not have run, so it fetches them."""
    optional = {"language_model", "corpus"} if key.table == "orderings" else {"language_model"}
    return params.needed_by(each for slot, each in params.named_by(key).items() if slot in optional)
