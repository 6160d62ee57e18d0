"""No stage: where a system's stage keeps its answers until it ends."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ordo.artifacts.digests import digest, file_sha256
from ordo.settings import Settings
from stages.workspace import SCRATCH, recipe


@contextmanager
def progress(stage: str, name: str, settings: Settings, *inputs: Path) -> Iterator[Path]:
    """Yield a folder for just these params and inputs. It goes if the block ends well."""
    files = [file for path in inputs for file in [path, *sorted(path.rglob("*"))] if file.is_file()]
    checksums = {str(file): file_sha256(file) for file in files if file.suffix != ".pyc"}
    key = digest(recipe(stage), name, settings.model_dump(mode="json"), checksums)
    folder = SCRATCH / "checkpoints" / key
    yield folder
    shutil.rmtree(folder, ignore_errors=True)
