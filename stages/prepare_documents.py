from ordo.artifacts.atomic import new_folder
from ordo.artifacts.cards import write_card
from ordo.sentences.corpora.mix import prepare_mix
from ordo.sentences.corpora.prepare import prepare_corpus
from ordo.sentences.corpora.settings import CorpusSettings
from ordo.sentences.corpora.stored import write_documents
from stages.workspace import artifact, entry, stage


@stage
def prepare_documents(name: str) -> None:
    """Read a corpus, split it, and store its documents shuffled."""
    settings = entry("corpora", name, CorpusSettings)
    source = artifact("sources", settings.source)
    corpus, parts = (
        prepare_mix(settings, source) if settings.parts else (prepare_corpus(settings, source), {})
    )
    with new_folder(artifact("corpora", name)) as folder:
        for split, documents in corpus.splits.items():
            write_documents(folder, split, documents)
        counts = {split: len(documents) for split, documents in corpus.splits.items()}
        write_card(
            folder / "counts.json",
            documents=counts,
            dropped=corpus.dropped,
            notes=corpus.notes,
            parts=parts,
        )
