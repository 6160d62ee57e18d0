from pathlib import Path

from ordo.sentences.evaluation import evaluate
from ordo.sentences.evaluation.settings import OrderingSettings
from stages.workspace import artifact, entry, stage


@stage
def evaluate_orders(name: str, folder: Path) -> None:
    """Decode an orderer's pair scores, and measure the orders."""
    settings = entry("orderings", name, OrderingSettings)
    pairs, model = artifact("pairs", settings.orderer), artifact("models", settings.language_model)
    evaluate.evaluate_orders(settings, pairs, folder, model)
