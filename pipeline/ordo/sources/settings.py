"""Where a source's files or a pretrained model come from."""

import hashlib
from pathlib import Path, PurePosixPath
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import Field, model_validator

from ordo.artifacts.digests import file_sha256
from ordo.settings import Settings

NO_PATH = "data/none"
"""What an unused `path` slot names."""

Sha256 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class Download(Settings):
    url: str = Field(pattern=r"^https?://[^/]+/.*[^/.]$")
    sha256: Sha256 | None = None
    git_blob: str | None = Field(default=None, pattern=r"^[0-9a-f]{40}$")

    @property
    def name(self) -> str:
        return PurePosixPath(urlsplit(self.url).path).name

    @property
    def checksum(self) -> str | None:
        return self.sha256 or self.git_blob

    def checksum_of(self, path: Path) -> str:
        """The checksum of `path`, of the kind that this download is pinned by."""
        if self.sha256 or not self.git_blob:
            return file_sha256(path)
        header = b"blob %d\0" % path.stat().st_size
        with path.open("rb") as file:
            return hashlib.file_digest(file, lambda: hashlib.sha1(header)).hexdigest()


class _Origin(Settings):
    path: str = Field(min_length=1)
    credit: str | None = None
    """Who made it, and its terms, for the card of a model that is built on it."""


class SourceSettings(_Origin):
    downloads: list[Download] = Field(default_factory=list)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.path == NO_PATH and not self.downloads:
            raise ValueError("give a path to your own file or folder, or a list of downloads")
        if len({download.name for download in self.downloads}) < len(self.downloads):
            raise ValueError("downloads", "two of them have the same file name")
        return self


class ModelSettings(_Origin):
    hub: str | None = None
    revision: str | None = None
    sha256: Sha256 | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.path == NO_PATH and not self.hub:
            raise ValueError("give a path to a model's folder, or its hub name")
        if self.hub and (self.hub.startswith(("/", ".", "~")) or self.hub.count("/") > 1):
            raise ValueError("hub", "takes a Hugging Face name; a folder goes in `path`")
        return self
