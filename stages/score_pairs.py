from pathlib import Path

from ordo.sentences.orderers import score
from ordo.sentences.orderers.settings import read_orderer_settings
from stages.transfers import other_corpora
from stages.workspace import DATA, artifact, stage


@stage
def score_pairs(name: str) -> None:
    """Store an orderer's scores for each pair of sentences in the held-out documents."""
    orderer = artifact("orderers", name)
    settings = read_orderer_settings(orderer)
    corpus = artifact("corpora", settings.corpus)
    embeddings = settings.embeddings.folders(DATA / "embeddings")
    for inner, documents in [(Path(), corpus), *other_corpora("pairs", name)]:
        nodes = {node: folder / inner for node, folder in embeddings.items()}
        pairs = artifact("pairs", name) / inner
        score.score_pairs(orderer, documents, nodes, DATA / "models", pairs)
