"""No stage: where the model lies that an optional `language_model` key names."""

from pathlib import Path

from ordo.settings import NONE
from ordo.sources.models import locate_model
from ordo.sources.settings import ModelSettings
from stages.workspace import entry, mirror


def language_model(name: str) -> Path | None:
    """Fetch the model, if any. DVC sees no optional key, so `fetch_model` may not have run yet."""
    if name == NONE:
        return None
    return locate_model(entry("models", name, ModelSettings), mirror())
