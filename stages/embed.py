from ordo.sentences.embeddings.embed import embed_corpus
from ordo.sentences.embeddings.settings import EmbeddingSettings
from stages.runner import parallel_stage
from stages.store import shards
from stages.workspace import artifact, entry


@parallel_stage
def embed(name: str) -> None:
    """Embed one kind of node for every document of a corpus."""
    settings = entry("embeddings", name, EmbeddingSettings)
    corpus = artifact("corpora", settings.corpus)
    model = artifact("models", settings.model)
    embed_corpus(settings, corpus, model, shards("embed"), artifact("embeddings", name))
