from pathlib import Path

from ordo.sentences.evaluation import evaluate
from ordo.sentences.orderings.settings import OrderingSettings
from stages.language_model import language_model
from stages.runner import stage
from stages.workspace import artifact, entry


@stage
def evaluate_orders(name: str, folder: Path) -> None:
    """Decode an orderer's pair scores, and measure the orders."""
    settings = entry("orderings", name, OrderingSettings)
    pairs = artifact("pairs", settings.orderer)
    evaluate.evaluate_orders(settings, pairs, folder, language_model(settings.language_model))
