"""From a source's files to a stored corpus."""

from pathlib import Path

from ordo.artifacts.cards import write_card
from ordo.sentences.corpora.mix import prepare_mix
from ordo.sentences.corpora.prepare import prepare_corpus
from ordo.sentences.corpora.settings import CorpusSettings
from ordo.sentences.corpora.stored import write_documents


def build_corpus(settings: CorpusSettings, source: Path, folder: Path) -> None:
    corpus, parts = (
        prepare_mix(settings, source) if settings.parts else (prepare_corpus(settings, source), {})
    )
    for split, documents in corpus.splits.items():
        write_documents(folder, split, documents)
    counts = {split: len(documents) for split, documents in corpus.splits.items()}
    about = {"dropped": corpus.dropped, "notes": corpus.notes, "parts": parts}
    write_card(folder / "counts.json", documents=counts, **about)
