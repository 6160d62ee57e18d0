"""The part of an artifact that training reads, so that editing test data retrains nothing."""

from pathlib import Path

from ordo.artifacts.digests import folder_checksums

LISTING = "training.sha256"

_UNREAD = ("test-", "test.", "submission", "counts.json", LISTING)


def training_list(folder: Path) -> str:
    """Those files, as `sha256sum` would list them."""
    names = {file.relative_to(folder).as_posix() for file in folder.rglob("*")}
    read = folder_checksums(folder, {name for name in names if not name.startswith(_UNREAD)})
    return "".join(f"{checksum}  {name}\n" for name, checksum in read.items())
