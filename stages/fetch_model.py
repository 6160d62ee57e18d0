from ordo.artifacts.atomic import new_folder
from ordo.sources import models
from ordo.sources.settings import ModelSettings
from stages.runner import stage
from stages.workspace import artifact, entry, mirror


@stage
def fetch_model(name: str) -> None:
    """Copy a pretrained model into the workspace, so that later stages run offline."""
    settings = entry("models", name, ModelSettings)
    with new_folder(artifact("models", name)) as folder:
        models.fetch_model(settings, folder, mirror())
