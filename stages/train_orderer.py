from ordo.sentences import train
from ordo.sentences.orderer_settings import OrdererSettings
from stages.workspace import DATA, SCRATCH, artifact, entry, fingerprint, run


def train_orderer(name: str) -> None:
    """Train a network to tell which of two sentences comes first."""
    settings = entry("orderers", name, OrdererSettings)
    corpus = artifact("corpora", settings.corpus)
    embeddings = settings.embeddings.folders(DATA / "embeddings")
    models = settings.encoders.folders(DATA / "models").values()
    key = fingerprint(settings, corpus, *embeddings.values(), *models)
    checkpoint = SCRATCH / "checkpoints" / f"{key}.pt"
    train.train_orderer(
        settings, corpus, embeddings, DATA / "models", checkpoint, artifact("orderers", name)
    )


if __name__ == "__main__":
    run(train_orderer, parallel=True)
