"""Files of a Hugging Face repository."""

import os
from pathlib import Path

from ordo.errors import OrdoError

REPOSITORY = r"(?:\w[\w.-]*/)?\w[\w.-]*"


def download(
    name: str, revision: str | None, patterns: list[str], cure: str, ignored: str | None = None
) -> Path:
    """The folder, in the hub's cache, that holds the files which match."""
    import huggingface_hub as hub

    try:
        folder = hub.snapshot_download(
            name, revision=revision, allow_patterns=patterns, ignore_patterns=ignored
        )
    except Exception as error:  # The client passes on the errors of whichever HTTP library it has.
        fault = f"could not download {hub.constants.ENDPOINT}/{name}: {hub_reason(error)}"
        raise OrdoError(f"{fault}. {cure}") from error
    return Path(folder)


def named_mirror() -> Path | None:
    """The folder that ORDO_MIRROR names, to look in before downloading."""
    return Path(named) if (named := os.environ.get("ORDO_MIRROR")) else None


def hub_reason(error: Exception) -> str:
    return next(iter(str(error).strip().splitlines()), type(error).__name__).rstrip(".")
