"""`ordo clean`."""

import shutil
import sys

from ordo.workspace.find import find_workspace


def clean() -> None:
    """Clear the local store of shards, checkpoints, trained generators and partial downloads.

    No result is lost, but a stage that was killed starts again. `dvc gc` clears DVC's cache.
    """
    store = find_workspace() / ".dvc" / "scratch"
    # An endpoint's replies were paid for, so they stay.
    folders = [folder for folder in store.glob("*/") if folder.name != "replies"]
    files = [path.stat() for folder in folders for path in folder.rglob("*") if path.is_file()]
    for folder in folders:
        shutil.rmtree(folder)
    # Removing a shard frees no space while DVC's cache has a hard link to it.
    freed = sum(file.st_size for file in files if file.st_nlink == 1)
    print(f"Removed {len(files):,} files, which freed {freed / 1e6:,.1f} MB.", file=sys.stderr)
