from ordo.sentences import score
from ordo.sentences.orderer_settings import read_orderer_settings
from stages.workspace import DATA, artifact, run


def score_pairs(name: str) -> None:
    """Store an orderer's scores for each pair of sentences in the held-out documents."""
    orderer = artifact("orderers", name)
    settings = read_orderer_settings(orderer)
    corpus = artifact("corpora", settings.corpus)
    embeddings = settings.embeddings.folders(DATA / "embeddings")
    score.score_pairs(orderer, corpus, embeddings, DATA / "models", artifact("pairs", name))


if __name__ == "__main__":
    run(score_pairs)
