"""A ready or exported model's predictions on the test data, kept so that it answers only once."""

from pathlib import Path

from ordo.errors import OrdoError
from ordo.ready.find import local_export, ready_models


def model_folder(name: str) -> Path:
    if folder := local_export(name):
        return folder
    names = ", ".join(ready_models())
    raise OrdoError(f"report.others: {name} is not an exported folder or a ready model ({names})")
