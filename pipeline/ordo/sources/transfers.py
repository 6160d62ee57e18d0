"""One HTTP transfer, with progress, retries and resume."""

import logging
from http import HTTPStatus
from pathlib import Path

import requests
import tenacity
import urllib3
from tqdm import tqdm

ATTEMPTS = 5
"""In a row that get no further."""
FIRST_WAIT_SECONDS = 1.0

FAILURES = (requests.RequestException, urllib3.exceptions.HTTPError)

logger = logging.getLogger(__name__)


def transfer(url: str, path: Path) -> None:
    """Complete `path` from `url`, going on from whatever an earlier try left in it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception(_may_pass),
        stop=tenacity.stop_after_attempt(ATTEMPTS),
        wait=tenacity.wait_exponential(FIRST_WAIT_SECONDS),
        before_sleep=lambda _: logger.warning("%s failed; trying again", url),
        reraise=True,
    )
    while not retrying(_advance, url, path, furthest := _size(path)):
        logger.warning("%s broke off after %d more bytes; going on", url, _size(path) - furthest)


def _advance(url: str, path: Path, furthest: int) -> bool:
    """Whether the file is whole. A try that breaks off beyond `furthest` is no failure."""
    try:
        _continue(url, path)
    except FAILURES:
        if _size(path) > furthest:
            return False
        raise
    return True


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def reason(error: Exception) -> str:
    if isinstance(error, requests.HTTPError):
        return f"HTTP {error.response.status_code} {error.response.reason}"
    if isinstance(error, requests.exceptions.SSLError):
        return "its certificate was refused"
    if isinstance(error, requests.Timeout):
        return "no answer"
    return "no connection" if isinstance(error, requests.ConnectionError) else "it broke off"


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, requests.HTTPError):
        return error.response.status_code >= 500 or error.response.status_code in (408, 429)
    return isinstance(error, FAILURES)


def _continue(url: str, path: Path) -> None:
    version = path.with_name(f"{path.name}.version")
    done = _size(path)
    headers = {"Accept-Encoding": "identity"}
    if done:
        headers["Range"] = f"bytes={done}-"
        if version.exists():  # If the file has changed since, the server sends all of it.
            headers["If-Range"] = version.read_text()
    with requests.get(url, headers=headers, stream=True, timeout=60) as response:
        if done and response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            if response.headers.get("Content-Range") != f"bytes */{done}":  # Else it is whole.
                path.unlink()
                _continue(url, path)
            return
        response.raise_for_status()
        if response.status_code != HTTPStatus.PARTIAL_CONTENT:
            done = 0
        length = response.headers.get("Content-Length")
        total = done + int(length) if length else None
        name = url.rsplit("/", 1)[-1]
        with (
            path.open("ab" if done else "wb", buffering=0) as file,
            tqdm(desc=name, initial=done, total=total, unit="B", unit_scale=True) as progress,
        ):
            etag = response.headers.get("ETag", "")
            # A weak tag never matches in If-Range, so the date serves better.
            if tag := etag if etag.startswith('"') else response.headers.get("Last-Modified"):
                version.write_text(tag)
            # The raw stream, since a checksum is of the bytes sent, even if they are gzip.
            for chunk in response.raw.stream(1 << 16, decode_content=False):
                progress.update(file.write(chunk))
