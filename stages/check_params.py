import logging
from pathlib import Path

from ordo.artifacts.atomic import write_text
from ordo.errors import OrdoError
from ordo.params.anchors import shared_tables
from ordo.params.checks import read_params
from ordo.params.schema import Params
from ordo.params.yaml import read_yaml
from ordo.reading.text import read_lines
from ordo.sources.settings import NO_PATH
from stages.workspace import PARAMS, stage


def _check_paths(params: Params) -> None:
    for key in params.keys("sources", "models"):
        path = params.entry(key).path
        if path != NO_PATH and not params.named_by(key) and not Path(path).exists():
            raise OrdoError(f"{PARAMS}: {key}.path: {path} does not exist")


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
    """Refuse bad params before any work starts. All other stages wait for these constant files."""
    _check_stages()
    _check_paths(read_params(PARAMS))
    _check_anchors()
    for path in placeholders:
        write_text(path, "none\n")
