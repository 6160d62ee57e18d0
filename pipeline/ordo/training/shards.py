"""Long inference in shards, each kept in a local store under a key made from its inputs.

That one mechanism gives resume after a kill, work shared between processes, and cheap growth:
a shard that the store already has is not computed again.
"""

import logging
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
from tqdm import tqdm

from ordo.artifacts.atomic import new_folder, write_text
from ordo.artifacts.cards import write_card
from ordo.artifacts.digests import LISTING, digest, training_list
from ordo.artifacts.store import link
from ordo.artifacts.tables import read_table
from ordo.errors import OrdoError
from ordo.training.devices import processes

logger = logging.getLogger(__name__)


def cut(splits: Mapping[Any, Sequence[Any]], size: int) -> dict[str, Sequence[Any]]:
    """Cut each split into named shards. Appending to a split changes only its last shard."""
    return {
        f"{split}-{start // size:05}.parquet": items[start : start + size]
        for split, items in splits.items()
        for start in range(0, len(items), size)
    }


def write_shards(
    shards: Mapping[str, Sequence[Any]],
    write: Callable[[Sequence[Any], Path], None],
    schema: pa.Schema,
    recipe: str,
    store: Path,
    folder: Path,
    cards: Mapping[str, Mapping[str, Any]] | None = None,
) -> None:
    """Make `folder` hold a file for each shard, calling `write` for those that `store` lacks.

    `store` is for one version of the code and its libraries, and `recipe` is a digest of all else
    that decides a shard's content besides its items. `cards` are written beside the shards, and so
    is a list of what training reads of the folder.
    """
    group = processes()
    device = group.device.type
    paths = {
        name: store / f"{digest(recipe, device, items)}.parquet" for name, items in shards.items()
    }
    share = list(shards)[group.process_index :: group.num_processes]
    missing = [name for name in share if not _is_whole(paths[name], schema)]
    logger.info("%d of %d shards to compute", len(missing), len(share))
    total = sum(len(shards[name]) for name in missing)
    with tqdm(desc=folder.name, total=total, disable=not (group.is_main_process and total)) as bar:
        for name in missing:
            write(shards[name], paths[name])
            bar.update(len(shards[name]))
    group.wait_for_everyone()
    if group.is_main_process:
        with new_folder(folder) as partial:
            for name, fields in (cards or {}).items():
                write_card(partial / name, **fields)
            for name, path in paths.items():
                link(path, partial / name)
            write_text(partial / LISTING, training_list(partial))


def _is_whole(path: Path, schema: pa.Schema) -> bool:
    try:
        read_table(path, schema)
    except (FileNotFoundError, OrdoError):
        return False
    return True
