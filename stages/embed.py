from pathlib import Path

from ordo.sentences.embeddings.embed import embed_corpus
from ordo.sentences.embeddings.settings import EmbeddingSettings
from stages.transfers import other_corpora
from stages.workspace import SHARDS, artifact, listed_entry, parallel_stage


@parallel_stage
def embed(name: str) -> None:
    """Embed one kind of node for every document of a corpus, and for its transfers."""
    settings = listed_entry("embeddings", name, EmbeddingSettings)
    corpus, model = artifact("corpora", settings.corpus), artifact("models", settings.model)
    for inner, documents in [(Path(), corpus), *other_corpora("embeddings", name)]:
        embed_corpus(settings, documents, model, SHARDS, artifact("embeddings", name) / inner)
