from ordo.sentences.embeddings.embed import embed_corpus
from ordo.sentences.embeddings.settings import EmbeddingSettings
from stages.workspace import SHARDS, artifact, entry, parallel_stage, recipe


@parallel_stage
def embed(name: str) -> None:
    """Embed one kind of node for every document of a corpus."""
    settings = entry("embeddings", name, EmbeddingSettings)
    corpus = artifact("corpora", settings.corpus)
    model = artifact("models", settings.model)
    embed_corpus(settings, corpus, model, SHARDS / recipe("embed"), artifact("embeddings", name))
