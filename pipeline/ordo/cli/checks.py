"""What `ordo doctor` checks."""

import os
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from ordo.concepts.evaluation.coco import lacking
from ordo.endpoints.credentials import key_variable
from ordo.params.schema import Params
from ordo.params.slots import Key
from ordo.sentences.orderers.networks.stack.settings import StackSettings
from ordo.sources.hub import named_mirror
from ordo.sources.reach import Reach, reach_model, reach_source

_GIGABYTE = 10**9
_ROOM_FOR_A_MODEL = _GIGABYTE
"""A base-size model, or one tuned from it, with its checkpoint."""


@dataclass(frozen=True)
class Check:
    verdict: Literal["ok", "warning", "fault"]
    subject: str
    detail: str


def run_checks(params: Params, workspace: Path) -> Iterator[Check]:
    with chdir(workspace):
        yield Check("ok", "params", f"the preset {params.preset} is valid")
        yield _python()
        named = named_mirror()
        if named and not named.is_dir():
            yield Check("fault", "ORDO_MIRROR", f"{named} is not a folder")
        keys = params.keys("sources", "models")
        with ThreadPoolExecutor(8) as pool:
            found = list(pool.map(partial(_reach, params, named or Path("data/mirror")), keys))
        for key, answers in zip(keys, found, strict=True):
            for each in [each for each in answers if not each.ok] or answers[:1]:
                yield Check("ok" if each.ok else "fault", str(key), each.detail)
        yield _disk(params, sum(each.to_download or 0 for answers in found for each in answers))
        yield from _device(params)
        yield from _java(params)
        yield from _endpoints(params)
        if params.report.projection == "umap" and not find_spec("umap"):
            yield Check("fault", "report", "the projection umap needs the extra `umap`")


def _python() -> Check:
    python = shutil.which("python")
    if python and shutil.which("ordo", path=Path(python).parent):
        return Check("ok", "python", f"the stages will run under {python}")
    return Check("fault", "python", "the one on PATH lacks Ordo; activate Ordo's environment")


def _reach(params: Params, mirror: Path, key: Key) -> list[Reach]:
    if key.table == "sources":
        return reach_source(key.name, params.entry(key), mirror)
    if source := params.named_by(key).get("path"):
        return [Reach(True, f"inside {source}")]
    return [reach_model(params.entry(key), mirror)]


def _disk(params: Params, downloads: int) -> Check:
    free = shutil.disk_usage(".").free
    missing = [
        key for key in params.keys("models", "generators") if not Path("data", *key).exists()
    ]
    # A download lies in the scratch folder until it is unpacked.
    needed = 2 * downloads + _ROOM_FOR_A_MODEL * len(missing)
    detail = (
        f"{free / _GIGABYTE:,.1f} GB free; downloads and models need about "
        f"{needed / _GIGABYTE:,.1f} GB, and embeddings more"
    )
    return Check(
        "fault" if free < 2 * downloads else "warning" if free < needed else "ok", "disk", detail
    )


def _device(params: Params) -> Iterator[Check]:
    import torch

    from ordo.training.devices import choose_device

    device = choose_device(None)
    if device.type == "cuda":
        yield Check("ok", "device", f"{torch.cuda.device_count()} x {torch.cuda.get_device_name()}")
    elif params.preset == "paper":
        yield Check("warning", "device", f"{device.type}, where the paper preset needs a CUDA GPU")
    else:
        yield Check("ok", "device", f"{device.type}, threads: {torch.get_num_threads()}")
    stacks = [entry for entry in params.orderers.values() if isinstance(entry, StackSettings)]
    backends = {stack.network.backend for stack in stacks}
    if backends - {"torch"}:
        if device.type == "cpu" and find_spec("dgl"):
            yield Check("ok", "DGL", "installed")
        elif "dgl" in backends:
            yield Check("fault", "DGL", f"not installed for {device.type}; set backend to auto")
        else:
            yield Check("ok", "DGL", f"not installed for {device.type}, so torch runs the RGCN")


def _java(params: Params) -> Iterator[Check]:
    for name in sorted({name for each in params.generations.values() for name in each.coco}):
        if need := lacking(name):
            yield Check("warning", name.upper(), f"will be null; it needs {need}")
        else:
            yield Check("ok", name.upper(), "can run")


def _endpoints(params: Params) -> Iterator[Check]:
    for key in params.keys("generators", "systems.orderings"):
        entry = params.entry(key)
        endpoint = entry.endpoint if key.table == "generators" else getattr(entry, "prompted", None)
        if not endpoint:
            continue
        variable = key_variable(endpoint)
        if variable is None:
            yield Check("ok", str(key), "no key is sent")
        elif os.environ.get(variable):
            yield Check("ok", str(key), f"{variable} is set")
        else:
            yield Check("warning", str(key), f"{variable} is not set")
