"""Keep each paragraph's findings, so that a second `ordo check` reads only what changed."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

from ordo.artifacts.atomic import write_text
from ordo.artifacts.digests import digest
from ordo.cli.ordering import Chosen
from ordo.ready.verified import content_key
from ordo.sentences.orderings.repairs import Finding
from ordo.version import __version__


def findings_folder() -> Path:
    from huggingface_hub.constants import HF_ASSETS_CACHE

    return Path(HF_ASSETS_CACHE) / "ordo" / "findings"


@dataclass
class KeptFindings:
    """The files hold numbers under a checksum of the paragraph, and none of its text."""

    chosen: Chosen
    threshold: float | None

    def __call__(self, sentences: Sequence[str]) -> list[Finding]:
        path = self._folder / digest(sentences)
        with suppress(OSError, ValueError, TypeError):  # One that is damaged is found again.
            return [Finding(**values) for values in json.loads(path.read_bytes())]
        findings = self.chosen.orderer.check(sentences, self.threshold)
        with suppress(OSError):  # The cache may be read-only.
            write_text(path, json.dumps([asdict(finding) for finding in findings]))
        return findings

    @cached_property
    def _folder(self) -> Path:
        return findings_folder() / content_key(__version__, str(self.threshold), *self.chosen.files)
