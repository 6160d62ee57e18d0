from ordo.ready.find import open_export
from ordo.sentences.orderers import train
from ordo.sentences.orderers.settings import OrdererSettings
from stages.runner import parallel_stage
from stages.store import checkpoint
from stages.workspace import DATA, LOGS, artifact, entry


@parallel_stage
def train_orderer(name: str) -> None:
    """Train a network to tell which of two sentences comes first."""
    settings = entry("orderers", name, OrdererSettings)
    corpus = artifact("corpora", settings.corpus)
    embeddings = settings.embeddings.folders(DATA / "embeddings")
    models = settings.encoders.folders(DATA / "models").values()
    start = [open_export(settings.start_from, "sentences")] if settings.start_from else []
    resume = checkpoint("train_orderer", settings, corpus, *embeddings.values(), *models, *start)
    folder = artifact("orderers", name)
    logs = LOGS / "orderers" / name
    train.train_orderer(settings, corpus, embeddings, DATA / "models", resume, folder, logs)
