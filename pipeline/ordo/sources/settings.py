"""Where a source's files or a pretrained model come from."""

import hashlib
from pathlib import Path, PurePosixPath
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import Field, model_validator

from ordo.artifacts.digests import file_sha256
from ordo.settings import Settings

NO_PATH = "data/none"
"""What a `path` holds when it is not used."""

Sha256 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class Download(Settings):
    """One file of a source."""

    url: str = Field(pattern=r"^https?://[^/]+/.*[^/.]$")
    """The file's address. A zip or tar file is unpacked."""
    sha256: Sha256 | None = None
    """The file's checksum. With no checksum, `download` prints the one that it got, and refuses a
    web page."""
    git_blob: str | None = Field(default=None, pattern=r"^[0-9a-f]{40}$")
    """Another kind of checksum: what `git hash-object` prints for the file."""

    @property
    def name(self) -> str:
        return PurePosixPath(urlsplit(self.url).path).name

    @property
    def checksum(self) -> str | None:
        return self.sha256 or self.git_blob

    def checksum_of(self, path: Path) -> str:
        """Return the checksum of `path`, of the kind that this download is pinned by."""
        if self.sha256 or not self.git_blob:
            return file_sha256(path)
        header = b"blob %d\0" % path.stat().st_size
        with path.open("rb") as file:
            return hashlib.file_digest(file, lambda: hashlib.sha1(header)).hexdigest()


class SourceSettings(Settings):
    """Input files: your own, or public ones to download."""

    path: str = Field(min_length=1)
    """Your own file, folder or archive, which takes the place of the downloads, or `data/none`. A
    folder may hold links to files, but not to folders, in which DVC would see no change."""
    credit: str | None = None
    """Who made the data, and its terms. An exported model's card prints it."""
    downloads: list[Download] = Field(default_factory=list)
    """The files to download."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.path == NO_PATH and not self.downloads:
            raise ValueError("give a path to your own file or folder, or a list of downloads")
        if len({download.name for download in self.downloads}) < len(self.downloads):
            raise ValueError("downloads", "two of them have the same file name")
        return self


class ModelSettings(Settings):
    """A pretrained Transformers model, from Hugging Face or from a folder."""

    path: str = Field(min_length=1)
    """The model's folder, or a source that holds it (`data/sources/NAME`), or `data/none`."""
    credit: str | None = None
    """Who made the model, and its terms. An exported model's card prints it."""
    hub: str | None = None
    """Its name on Hugging Face."""
    revision: str | None = None
    """The commit on Hugging Face."""
    sha256: Sha256 | None = None
    """The checksum of its weights."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.path == NO_PATH and not self.hub:
            raise ValueError("give a path to a model's folder, or its hub name")
        if self.hub and (self.hub.startswith(("/", ".", "~")) or self.hub.count("/") > 1):
            raise ValueError("hub", "takes a Hugging Face name; a folder goes in `path`")
        return self
