from ordo.artifacts.atomic import new_folder
from ordo.concepts.critics import train
from ordo.concepts.critics.settings import CriticSettings
from stages.runner import stage
from stages.workspace import artifact, entry


@stage
def train_critic(name: str) -> None:
    """Learn from labelled sentences to tell those that make sense."""
    settings = entry("critics", name, CriticSettings)
    with new_folder(artifact("critics", name)) as folder:
        train.train_critic(settings, artifact("models", settings.model), folder)
