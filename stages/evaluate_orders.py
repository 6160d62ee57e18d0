from pathlib import Path

from ordo.sentences.evaluation import evaluate
from ordo.sentences.evaluation.settings import OrderingSettings
from ordo.settings import NONE
from ordo.sources.models import locate_model
from ordo.sources.settings import ModelSettings
from stages.workspace import artifact, entry, mirror, stage


@stage
def evaluate_orders(name: str, folder: Path) -> None:
    """Decode an orderer's pair scores, and measure the orders."""
    settings = entry("orderings", name, OrderingSettings)
    model = None
    if settings.language_model != NONE:
        model = locate_model(entry("models", settings.language_model, ModelSettings), mirror())
    evaluate.evaluate_orders(settings, artifact("pairs", settings.orderer), folder, model)
