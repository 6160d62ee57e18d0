"""One HTTP transfer, with progress, retries and resume."""

import logging
from http import HTTPStatus
from pathlib import Path

import requests
import tenacity
import urllib3
from tqdm import tqdm

ATTEMPTS = 5
"""A transfer fails after this many tries in a row that bring no new byte."""
FIRST_WAIT_SECONDS = 1.0

FAILURES = (requests.RequestException, urllib3.exceptions.HTTPError)

logger = logging.getLogger(__name__)


def transfer(url: str, path: Path) -> None:
    """Complete `path` from `url`, going on from whatever an earlier try left in it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception(_is_temporary),
        stop=tenacity.stop_after_attempt(ATTEMPTS),
        wait=tenacity.wait_exponential(FIRST_WAIT_SECONDS),
        before_sleep=lambda _: logger.warning("%s failed; trying again", url),
        reraise=True,
    )
    while True:
        size_before = _size(path)
        if retrying(_advance, url, path, size_before):
            return
        logger.warning("%s broke off after %d more bytes; going on", url, _size(path) - size_before)


def _advance(url: str, path: Path, size_before: int) -> bool:
    """Try once, and return whether the file is whole. Raise only if it has not grown."""
    try:
        _continue(url, path)
    except FAILURES:
        if _size(path) > size_before:
            return False
        raise
    return True


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def reason(error: Exception) -> str:
    """Say in a few words why a request failed."""
    if isinstance(error, requests.HTTPError):
        return f"HTTP {error.response.status_code} {error.response.reason}"
    if isinstance(error, requests.exceptions.SSLError):
        return "its certificate was refused"
    if isinstance(error, requests.Timeout):
        return "no answer"
    return "no connection" if isinstance(error, requests.ConnectionError) else "it broke off"


def _is_temporary(error: BaseException) -> bool:
    if isinstance(error, requests.HTTPError):
        return error.response.status_code >= 500 or error.response.status_code in (408, 429)
    return isinstance(error, FAILURES)


def _continue(url: str, path: Path) -> None:
    """Ask for the bytes that `path` lacks, and write them."""
    version_file = path.with_name(f"{path.name}.version")
    size = _size(path)
    headers = {"Accept-Encoding": "identity"}
    if size:
        headers["Range"] = f"bytes={size}-"
        if version_file.exists():
            # If the file has changed since, the server sends all of it.
            headers["If-Range"] = version_file.read_text()
    with requests.get(url, headers=headers, stream=True, timeout=60) as response:
        if size and response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            is_whole = response.headers.get("Content-Range") == f"bytes */{size}"
            if not is_whole:
                path.unlink()
                _continue(url, path)
            return
        response.raise_for_status()
        kept = size if response.status_code == HTTPStatus.PARTIAL_CONTENT else 0
        length = response.headers.get("Content-Length")
        total = kept + int(length) if length else None
        name = url.rsplit("/", 1)[-1]
        with (
            path.open("ab" if kept else "wb", buffering=0) as file,
            tqdm(desc=name, initial=kept, total=total, unit="B", unit_scale=True) as progress,
        ):
            version = _version(response)
            if version:
                version_file.write_text(version)
            # Write the raw stream, since a checksum is of the bytes sent, even if they are gzip.
            for chunk in response.raw.stream(1 << 16, decode_content=False):
                progress.update(file.write(chunk))


def _version(response: requests.Response) -> str | None:
    """Return the file's ETag or date. A weak ETag never matches in If-Range, so it is no use."""
    etag = response.headers.get("ETag", "")
    return etag if etag.startswith('"') else response.headers.get("Last-Modified")
