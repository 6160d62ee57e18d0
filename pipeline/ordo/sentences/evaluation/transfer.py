"""Score an orderer's pairs on another corpus than it was trained on."""

from pathlib import Path

from ordo.sentences.corpora.build import build_corpus
from ordo.sentences.corpora.settings import CorpusSettings
from ordo.sentences.corpora.stored import write_documents
from ordo.sentences.embeddings.embed import embed_corpus
from ordo.sentences.embeddings.stored import read_settings
from ordo.sentences.orderers.score import score_pairs
from ordo.sentences.orderers.settings import read_orderer_settings
from ordo.sources.gather import gather
from ordo.sources.settings import SourceSettings


def transfer_pairs(
    orderer: Path,
    corpus: CorpusSettings,
    source: SourceSettings,
    mirror: Path,
    shards: Path,
    work: Path,
) -> Path:
    """The steps from a source to its pairs, in the empty folder `work`.

    The orderer's embeddings and models lie beside its own table, as in a workspace.
    """
    data, files, documents = orderer.parents[1], work / "sources" / corpus.source, work / "corpus"
    files.mkdir(parents=True)
    gather(corpus.source, source, files, mirror, work / "downloads")
    build_corpus(corpus, files, documents)
    write_documents(documents, "train", [])  # Nothing reads it, so don't embed it.
    embeddings = {}
    for node, own in read_orderer_settings(orderer).embeddings.folders(data / "embeddings").items():
        settings, embeddings[node] = read_settings(own), work / node
        embed_corpus(
            settings, documents, data / "models" / settings.model, shards, embeddings[node]
        )
    score_pairs(orderer, documents, embeddings, data / "models", work / "pairs")
    return work / "pairs"
