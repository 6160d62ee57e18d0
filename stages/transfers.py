"""No stage: the other corpora that an embedding or an orderer is needed on.

An ordering names one by an optional key, so DVC cannot run `prepare_documents` for it first.
"""

import json
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from ordo.artifacts.digests import digest, path_digest
from ordo.errors import OrdoError
from ordo.training.devices import processes
from stages.workspace import DATA, SCRATCH, mirror


def other_corpora(table: str, name: str) -> Iterator[tuple[Path, Path]]:
    """Each one's folder inside an artifact, and its held-out documents in the local store."""
    listing = DATA / "inputs" / table / name
    listed = json.loads(listing.read_bytes()) if listing.exists() else {}
    for other, given in listed.get("transfers", {}).items():
        # By name, so that a fix to a reader reruns only the stages whose lists have its code.
        fetch = import_module("ordo.sentences.corpora.fetch")
        corpus = fetch.CorpusSettings.parse(given["corpus"], str(listing))
        source = fetch.SourceSettings.parse(given["source"], str(listing))
        documents = SCRATCH / "corpora" / digest(given)
        with processes().main_process_first():
            if not documents.exists():
                if given["files"] and path_digest(Path(source.path)) != given["files"]:
                    cure = "run `dvc repro check_params`, and this again"
                    raise OrdoError(f"{source.path} has changed; {cure}")
                downloads = SCRATCH / "downloads" / corpus.source
                fetch.fetch_held_out(corpus, source, mirror(), downloads, documents)
        yield Path("transfers", other), documents
