from ordo.ready.find import open_export, starting_point
from ordo.sentences.orderers import train
from ordo.sentences.orderers.settings import OrdererSettings
from stages.workspace import DATA, artifact, checkpoint, entry, parallel_stage


@parallel_stage
def train_orderer(name: str) -> None:
    """Train a network to tell which of two sentences comes first."""
    settings = entry("orderers", name, OrdererSettings)
    corpus = artifact("corpora", settings.corpus)
    embeddings = settings.embeddings.folders(DATA / "embeddings")
    models = settings.encoders.folders(DATA / "models").values()
    start = [open_export(starting_point(x), "sentences") for x in [settings.start_from] if x]
    resume = checkpoint("train_orderer", settings, corpus, *embeddings.values(), *models, *start)
    folder = artifact("orderers", name)
    train.train_orderer(settings, corpus, embeddings, DATA / "models", resume, folder)
