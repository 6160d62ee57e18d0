from ordo.sentences.embeddings.embed import embed_corpus
from ordo.sentences.embeddings.settings import EmbeddingSettings
from stages.workspace import SHARDS, artifact, listed_entry, parallel_stage


@parallel_stage
def embed(name: str) -> None:
    """Embed one kind of node for every document of a corpus."""
    settings = listed_entry("embeddings", name, EmbeddingSettings)
    corpus, model = artifact("corpora", settings.corpus), artifact("models", settings.model)
    embed_corpus(settings, corpus, model, SHARDS, artifact("embeddings", name))
