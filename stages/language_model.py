"""No stage: where the model lies that an optional `language_model` key names."""

from pathlib import Path

from ordo.settings import NONE
from ordo.sources.models import locate_model
from ordo.sources.settings import ModelSettings
from stages.workspace import entry, mirror


def language_model(name: str) -> Path | None:
    """Not data/models: DVC knows of no optional key, so `fetch_model` may not have run yet."""
    return None if name == NONE else locate_model(entry("models", name, ModelSettings), mirror())
