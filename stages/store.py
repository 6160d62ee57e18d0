"""No stage: where a stage keeps unfinished work in the local store.

Each name there is a digest of all that decides the work, so it can never serve another run.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

from ordo.artifacts.digests import digest, file_sha256, training_list
from ordo.settings import Settings
from ordo.workspace.revisions import code_digest
from stages.workspace import SCRATCH

REPLIES = SCRATCH / "replies"
"""The replies of endpoints."""

_LIBRARIES = ("torch", "transformers", "tokenizers", "accelerate")


def shards(stage: str) -> Path:
    """Return the folder for a stage's shards. Each shard's own name stands for its inputs."""
    return SCRATCH / "shards" / _software_digest(stage)


def checkpoint(stage: str, settings: Settings, *inputs: Path) -> Path:
    """Return the file from which training goes on, for just these settings and inputs."""
    listings = [training_list(folder) for folder in inputs]
    key = digest(settings.model_dump(), listings, _software_digest(stage))
    return SCRATCH / "checkpoints" / f"{key}.pt"


@contextmanager
def saved_answers(stage: str, name: str, settings: Settings, *inputs: Path) -> Iterator[Path]:
    """Yield the folder for a system's answers so far, and remove it if the block ends well."""
    files = [file for path in inputs for file in [path, *sorted(path.rglob("*"))] if file.is_file()]
    checksums = {str(file): file_sha256(file) for file in files if file.suffix != ".pyc"}
    key = digest(_software_digest(stage), name, settings.model_dump(mode="json"), checksums)
    folder = SCRATCH / "checkpoints" / key
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


def _software_digest(stage: str) -> str:
    return digest(code_digest(stage), [version(library) for library in _LIBRARIES])
