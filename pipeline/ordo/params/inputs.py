"""What stages depend on that dvc.yaml cannot name: a part of an entry, and what optional keys name.

DVC fails on a key that an entry lacks. So each such input is written to a small file, and the
stage depends on that.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ordo.artifacts.digests import path_digest
from ordo.params.schema import Params
from ordo.params.slots import Key
from ordo.params.unread import UNREAD, without_unread
from ordo.ready.find import local_export
from ordo.sources.settings import NO_PATH

INPUTS = Path("data/inputs")
LISTED = (*UNREAD, "orderers", "orderings")


def input_list(values: dict[str, Any], params: Params, key: Key) -> str:
    """`values` is params.yaml as it is written. Paths are from the working folder."""
    listed: dict[str, Any] = {"folders": list(map(path_digest, named_folders(params, key)))}
    if key.table in UNREAD:
        listed["entry"] = without_unread(key.table, values[key.table][key.name])
    if model := params.named_by(key).get("language_model"):
        listed["language_model"] = params.entry(model).model_dump(exclude={"credit"})
    return json.dumps(listed, sort_keys=True, indent=1) + "\n"


def named_folders(params: Params, key: Key) -> Iterator[Path]:
    """The folders on this machine that an entry's optional keys name."""
    entry = params.entry(key)
    if (start := getattr(entry, "start_from", None)) and (folder := local_export(start)):
        yield folder
    model = params.named_by(key).get("language_model")
    if model and (path := params.entry(model).path) != NO_PATH:
        yield Path(path)
