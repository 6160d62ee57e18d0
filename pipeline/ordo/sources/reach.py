"""Tell whether a source or a model can be had, without downloading it."""

from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path

import requests

from ordo.errors import OrdoError
from ordo.sources.gather import find_in_mirror
from ordo.sources.hub import hub_fault
from ordo.sources.models import check_files, find_model
from ordo.sources.settings import NO_PATH, Download, ModelSettings, SourceSettings
from ordo.sources.transfers import FAILURES, reason

TIMEOUT_SECONDS = 10


@dataclass(frozen=True)
class Reach:
    """Whether one file or model can be had."""

    ok: bool
    detail: str
    """Where it would come from, or the fault and its cure."""
    to_download: int | None = 0
    """The size in bytes, or None if the server doesn't say."""


def reach_source(name: str, source: SourceSettings, mirror: Path) -> list[Reach]:
    """Check the source's own path, or else each of its downloads."""
    if source.path == NO_PATH:
        return [
            _reach_download(download, mirror, by_hand=mirror / name / download.name)
            for download in source.downloads
        ]
    if Path(source.path).exists():
        return [Reach(True, f"at {source.path}")]
    return [Reach(False, f"{source.path} does not exist; correct the source's path")]


def reach_model(model: ModelSettings, mirror: Path) -> Reach:
    """Check the model's own folder, or else the mirror, the hub's cache and the hub in turn."""
    try:
        if not model.hub or model.path != NO_PATH:
            return _reach_folder(find_model(Path(model.path)))
        if (mirror / model.hub).is_dir():
            return _reach_folder(mirror / model.hub)
    except OrdoError as error:
        return Reach(False, str(error))
    return _reach_hub(model.hub, model.revision, by_hand=mirror / model.hub)


def _reach_folder(folder: Path) -> Reach:
    check_files(folder)
    return Reach(True, f"at {folder}")


def _reach_download(download: Download, mirror: Path, by_hand: Path) -> Reach:
    try:
        file = find_in_mirror(download, mirror, by_hand)
        if file:
            return Reach(True, f"at {file}")
        length = _ask(download.url).headers.get("Content-Length", "")
    except OrdoError as error:
        return Reach(False, str(error))
    except FAILURES as error:
        fault = f"cannot reach {download.url}: {reason(error)}"
        return Reach(False, f"{fault}. Get the file by hand and put it at {by_hand}.")
    return Reach(True, f"from {download.url}", int(length) if length.isdigit() else None)


def _ask(url: str) -> requests.Response:
    """Ask for the headers of `url`. A server that refuses HEAD gets a GET, which is not read."""
    headers = {"Accept-Encoding": "identity"}
    response = requests.head(url, headers=headers, allow_redirects=True, timeout=TIMEOUT_SECONDS)
    refusals = (HTTPStatus.FORBIDDEN, HTTPStatus.METHOD_NOT_ALLOWED, HTTPStatus.NOT_IMPLEMENTED)
    if response.status_code in refusals:
        response = requests.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS)
        response.close()
    response.raise_for_status()
    return response


def _reach_hub(name: str, revision: str | None, by_hand: Path) -> Reach:
    import huggingface_hub as hub

    try:
        cached = hub.try_to_load_from_cache(name, "config.json", revision=revision)
        if isinstance(cached, str):
            with suppress(OrdoError):  # A cache may hold the config alone.
                return _reach_folder(Path(cached).parent)
        url = hub.hf_hub_url(name, "config.json", revision=revision)
        hub.get_hf_file_metadata(url, timeout=TIMEOUT_SECONDS)
    except Exception as error:  # The client passes on the errors of whichever HTTP library it has.
        cure = f"Get its files by hand and put them in {by_hand}."
        fault = hub_fault(error, name, revision, cure)
        return Reach(False, f"cannot reach {hub.constants.ENDPOINT}/{name}: {fault}")
    return Reach(True, f"from {hub.constants.ENDPOINT}/{name}", None)
