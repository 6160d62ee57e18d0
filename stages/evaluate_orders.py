from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from ordo.sentences.corpora.settings import CorpusSettings
from ordo.sentences.evaluation import evaluate
from ordo.sentences.orderings.settings import OrderingSettings
from ordo.settings import NONE
from ordo.sources.settings import SourceSettings
from stages.language_model import language_model
from stages.workspace import SCRATCH, SHARDS, artifact, entry, mirror, stage


@stage
def evaluate_orders(name: str, folder: Path) -> None:
    """Decode an orderer's pair scores, and measure the orders."""
    settings = entry("orderings", name, OrderingSettings)
    pairs, model = artifact("pairs", settings.orderer), language_model(settings.language_model)
    if settings.corpus == NONE:
        evaluate.evaluate_orders(settings, pairs, folder, model)
        return
    # DVC cannot run that corpus's stages first for an optional key, so this does their work. Their
    # code is imported by name: data/inputs lists it for just the orderings that need it.
    corpus = entry("corpora", settings.corpus, CorpusSettings)
    source = entry("sources", corpus.source, SourceSettings)
    SCRATCH.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=SCRATCH) as work:
        pairs = import_module("ordo.sentences.evaluation.transfer").transfer_pairs(
            artifact("orderers", settings.orderer), corpus, source, mirror(), SHARDS, Path(work)
        )
        evaluate.evaluate_orders(settings, pairs, folder, model)
