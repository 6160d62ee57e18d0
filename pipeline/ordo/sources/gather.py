"""A source is a folder of input files: downloaded and checked, or copied from the user's own."""

import logging
import re
import shutil
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from ordo.artifacts.digests import digest, file_sha256
from ordo.errors import OrdoError
from ordo.sources.archives import is_archive, is_litter, unpack
from ordo.sources.settings import NO_PATH, Download, SourceSettings
from ordo.sources.transfers import FAILURES, reason, transfer

_WEB_PAGE = re.compile(
    rb"(?is)(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*|<!--(?:(?!-->).)*-->\s*)*<(?:!doctype\s+html|html|head|body)[\s>]"
)

logger = logging.getLogger(__name__)


def gather(name: str, source: SourceSettings, folder: Path, mirror: Path, scratch: Path) -> None:
    """Fill `folder` with a source's files. A `path` takes the place of its downloads."""
    if source.path != NO_PATH:
        _place_own(Path(source.path), folder)
        return
    for download in source.downloads:
        by_hand = mirror / name / download.name
        file = find_in_mirror(download, mirror, by_hand)
        if file:
            logger.info("%s: taken from %s", download.name, file)
        else:
            file = _download(download, scratch, by_hand)
        if not download.checksum:
            logger.warning(
                "%s is not pinned by a checksum. To pin what arrived, add  sha256: %s",
                download.url,
                file_sha256(file),
            )
        try:
            _place(file, download.name, folder)
        except OrdoError:
            # Remove a bad download, or the next run would go on from its bytes.
            if file.is_relative_to(scratch):
                file.unlink()
            raise
    shutil.rmtree(scratch, ignore_errors=True)


def _place(file: Path, name: str, folder: Path) -> None:
    """Copy a file to `folder / name` or, if it is an archive, unpack it there."""
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    if is_archive(name):
        unpack(file, (folder / name).parent)
    else:
        shutil.copyfile(file, folder / name)


def _place_own(path: Path, folder: Path) -> None:
    if not path.exists():
        raise OrdoError(f"{path} does not exist; correct the source's path in params.yaml")
    if not path.is_dir():
        _place(path, path.name, folder)
        return
    for file in _own_files(path):
        _place(file, file.relative_to(path).as_posix(), folder)


def _own_files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if is_litter(PurePosixPath(path.name)):
            continue
        if path.is_symlink() and path.is_dir():
            raise OrdoError(
                f"{path} is a link to a folder, in which DVC would see no change; "
                "put the folder itself there, or links to its files"
            )
        if path.is_dir():
            yield from _own_files(path)
        elif path.is_file():
            yield path
        elif path.is_symlink():
            raise OrdoError(f"{path} is a link to nothing; mend it or remove it")


def find_in_mirror(download: Download, mirror: Path, by_hand: Path) -> Path | None:
    """Find a download in the mirror. `by_hand` is where Ordo tells the user to put it."""
    for file in _candidates(download, mirror, by_hand):
        if not download.checksum or download.checksum_of(file) == download.checksum:
            return file
        if file == by_hand:
            logger.warning("%s has another checksum than %s, so it is not used", file, download.url)
    return None


def _candidates(download: Download, mirror: Path, by_hand: Path) -> Iterator[Path]:
    """Yield the mirror's files that may be this download, the likeliest first."""
    if by_hand.is_file():
        yield by_hand
    others = sorted(file for file in mirror.rglob("*") if file.is_file() and file != by_hand)
    namesakes = [file for file in others if file.name == download.name]
    if not download.checksum and len(namesakes) > 1:
        raise OrdoError(f"{mirror} has several {download.name}; move the right one to {by_hand}")
    yield from namesakes
    if download.checksum:
        yield from (file for file in others if file.name != download.name)


def _download(download: Download, scratch: Path, by_hand: Path) -> Path:
    file = scratch / digest(download.url, download.checksum)[:16] / download.name
    cure = f"Get the file by hand, put it at {by_hand} and run again."
    try:
        transfer(download.url, file)
    except FAILURES as error:
        raise OrdoError(f"could not download {download.url}: {reason(error)}. {cure}") from error
    if download.checksum:
        actual = download.checksum_of(file)
        if actual != download.checksum:
            file.unlink()
            fault = f"has checksum {actual}, not {download.checksum}"
            raise OrdoError(f"{download.url} {fault}. {cure}")
    elif _is_web_page(file):
        file.unlink()
        raise OrdoError(f"{download.url} gave a web page in place of the file. {cure}")
    return file


def _is_web_page(file: Path) -> bool:
    """Whether a file is HTML, as servers send with status 200 for a log-in or a spent quota."""
    with file.open("rb") as content:
        return file.suffix not in (".html", ".htm") and bool(_WEB_PAGE.match(content.read(4096)))
