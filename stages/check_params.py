import json
import logging
import uuid
from pathlib import Path

from ordo.artifacts.atomic import new_folder, write_text
from ordo.artifacts.digests import path_digest
from ordo.errors import OrdoError
from ordo.params.checks import read_params
from ordo.params.inputs import INPUTS, input_list, listed_keys, named_paths
from ordo.params.presets import shared_tables
from ordo.params.schema import Params
from ordo.params.yaml import read_yaml
from ordo.reading.text import read_lines
from ordo.ready.find import ready_models
from ordo.report.ready import model_folder
from ordo.sources.settings import NO_PATH
from stages.workspace import CHECKED, PARAMS, stage


def _check_paths(params: Params) -> None:
    for key in params.keys("sources", "models", "critics"):
        path = params.entry(key).path
        if path != NO_PATH and "path" not in params.named_by(key) and not Path(path).exists():
            raise OrdoError(f"{PARAMS}: {key}.path: {path} does not exist")
    for name, other in params.report.others.items():
        if not other.model and not Path(other.path).is_file():
            raise OrdoError(f"{PARAMS}: report.others.{name}.path: {other.path} is not a file")


def _check_anchors() -> None:
    for key, first in shared_tables("\n".join(line for _, line in read_lines(PARAMS)))[:1]:
        logging.getLogger("ordo").warning(
            f"{PARAMS}: {key} and {first} are one table, so `dvc exp run -S` cannot set them "
            "apart; write it out in each place"
        )


def _check_stages() -> None:
    """In a workspace of linked code, dvc.yaml must have the stages that this code expects."""
    shipped = Path(__file__).resolve().parent.parent / "dvc.yaml"
    if shipped.samefile("dvc.yaml"):
        return
    ours = read_yaml(Path("dvc.yaml"))["stages"]
    if any(ours.get(name) != stage for name, stage in read_yaml(shipped)["stages"].items()):
        raise OrdoError("dvc.yaml is from another version of Ordo; run `ordo init .` to renew it")


@stage
def check_params(placeholders: list[Path]) -> None:
    """Refuse bad params before any work starts. All other stages wait for what this writes."""
    _check_stages()
    params = read_params(PARAMS)
    _check_paths(params)
    _check_anchors()
    for path in [*placeholders, Path("results", params.preset, "runs/none")]:
        write_text(path, "none\n")
    values, keys = read_yaml(PARAMS), listed_keys(params.keys())
    predictions = [
        model_folder(other.model) if other.model else Path(other.path)
        for other in params.report.others.values()
    ]
    with new_folder(INPUTS) as folder:
        for key in keys:
            write_text(folder.joinpath(*key), input_list(values, params, key))
        # As a list, since DVC warns of an empty file.
        write_text(folder / "report", json.dumps(list(map(path_digest, predictions))))
    named = {*predictions, *(path for key in keys for path in named_paths(params, key))}
    if named - set(ready_models().values()):  # Those are among the code.
        write_text(CHECKED, uuid.uuid4().hex)  # See list_code.
