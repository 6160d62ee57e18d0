from ordo.sentences.orderers import score
from ordo.sentences.orderers.settings import read_orderer_settings
from stages.runner import stage
from stages.workspace import DATA, artifact


@stage
def score_pairs(name: str) -> None:
    """Store an orderer's scores for each pair of sentences in the held-out documents."""
    orderer = artifact("orderers", name)
    settings = read_orderer_settings(orderer)
    corpus = artifact("corpora", settings.corpus)
    embeddings = settings.embeddings.folders(DATA / "embeddings")
    score.score_pairs(orderer, corpus, embeddings, DATA / "models", artifact("pairs", name))
