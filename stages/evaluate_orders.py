from pathlib import Path

from ordo.errors import OrdoError
from ordo.sentences.evaluation import evaluate
from ordo.sentences.orderings.settings import OrderingSettings
from ordo.settings import NONE
from stages.language_model import language_model
from stages.workspace import artifact, entry, stage


@stage
def evaluate_orders(name: str, folder: Path) -> None:
    """Decode an orderer's pair scores, and measure the orders."""
    settings = entry("orderings", name, OrderingSettings)
    pairs = artifact("pairs", settings.orderer)
    if settings.corpus != NONE and not (pairs := pairs / "transfers" / settings.corpus).is_dir():
        raise OrdoError(f"{pairs} is missing; run `dvc repro evaluate_orders@{name}`")
    evaluate.evaluate_orders(settings, pairs, folder, language_model(settings.language_model))
