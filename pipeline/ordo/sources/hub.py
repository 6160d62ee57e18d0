"""Files of a Hugging Face repository."""

import os
from pathlib import Path

from ordo.errors import OrdoError

REPOSITORY = r"(?:\w[\w.-]*/)?\w[\w.-]*"


def download(
    name: str, revision: str | None, patterns: list[str], cure: str, ignored: str | None = None
) -> Path:
    """Download the files that match `patterns`, and return their folder in the hub's cache."""
    import huggingface_hub as hub

    try:
        folder = hub.snapshot_download(
            name, revision=revision, allow_patterns=patterns, ignore_patterns=ignored
        )
    except Exception as error:  # The client passes on the errors of whichever HTTP library it has.
        fault = hub_fault(error, name, revision, cure)
        raise OrdoError(f"could not download {hub.constants.ENDPOINT}/{name}: {fault}") from error
    return Path(folder)


def named_mirror() -> Path | None:
    """Return the folder that ORDO_MIRROR names, to look in before downloading."""
    name = os.environ.get("ORDO_MIRROR")
    return Path(name) if name else None


def hub_fault(error: Exception, name: str, revision: str | None, cure: str) -> str:
    """Say what went wrong and what to do. `cure` is for when the hub gives no reason."""
    from huggingface_hub import constants, errors

    login = "run `hf auth login` or set HF_TOKEN"
    # The client may wrap a refusal in an error about its cache.
    for cause in (error, error.__cause__):
        if isinstance(cause, errors.GatedRepoError):
            return f"it is gated. Accept its terms at {constants.ENDPOINT}/{name}, and {login}."
        if isinstance(cause, errors.RevisionNotFoundError):
            return f"it has no revision {revision or 'main'}. Name a branch, tag or commit of it."
        if isinstance(cause, errors.RepositoryNotFoundError):
            # To a stranger, the hub answers the same for both.
            return f"it is private, or does not exist. If it is private, {login}. {cure}"
        if getattr(getattr(cause, "response", None), "status_code", None) == 401:
            return f"the hub refused your token. With a valid one, {login}."
    lines = str(error).strip().splitlines()
    reason = lines[0] if lines else type(error).__name__
    return f"{reason.rstrip('.')}. {cure}"
