"""From a source to a corpus's held-out documents, for a stage that cannot wait for `download`."""

from pathlib import Path
from tempfile import TemporaryDirectory

from ordo.artifacts.atomic import new_folder
from ordo.sentences.corpora.build import build_corpus
from ordo.sentences.corpora.settings import CorpusSettings
from ordo.sentences.corpora.stored import write_documents
from ordo.sources.gather import gather
from ordo.sources.settings import SourceSettings


def fetch_held_out(
    corpus: CorpusSettings, source: SourceSettings, mirror: Path, downloads: Path, folder: Path
) -> None:
    with new_folder(folder) as partial, TemporaryDirectory(dir=folder.parent) as work:
        (files := Path(work, corpus.source)).mkdir()
        gather(corpus.source, source, files, mirror, downloads)
        build_corpus(corpus, files, partial)
        write_documents(partial, "train", [])  # Nothing reads it, so don't embed it.
