"""Keep each paragraph's findings, so that a second `ordo check` reads only what changed."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import cached_property
from pathlib import Path

from ordo.artifacts.atomic import write_text
from ordo.artifacts.digests import digest
from ordo.cli.orderers import LazyOrderer
from ordo.cli.pace import Pace
from ordo.ready.verified import content_key
from ordo.sentences.orderings.repairs import Finding
from ordo.version import __version__


def findings_folder() -> Path:
    """Return the cache's folder, which lies in Hugging Face's."""
    from huggingface_hub.constants import HF_ASSETS_CACHE

    return Path(HF_ASSETS_CACHE) / "ordo" / "findings"


class CachedChecker:
    """It asks the orderer only about new paragraphs.

    Each result is a file of numbers, named for its paragraph's checksum, so the cache has no text.
    """

    def __init__(self, model: LazyOrderer, threshold: float | None) -> None:
        self._model = model
        self._threshold = threshold
        self._pace = Pace(model.name)

    def check(self, sentences: Sequence[str]) -> list[Finding]:
        path = self._folder / digest(sentences)
        with suppress(OSError, ValueError, TypeError):  # A damaged result is computed again.
            return [Finding(**values) for values in json.loads(path.read_bytes())]
        with self._pace.timing():
            findings = self._model.orderer.check(sentences, self._threshold)
        with suppress(OSError):  # The cache may be read-only.
            write_text(path, json.dumps([asdict(finding) for finding in findings]))
        return findings

    @cached_property
    def _folder(self) -> Path:
        key = content_key(__version__, str(self._threshold), *self._model.files)
        return findings_folder() / key
