"""What `ordo doctor` checks: whether this machine has all that the params need."""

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
    """One line of `ordo doctor`."""

    verdict: Literal["ok", "warning", "fault"]
    subject: str
    detail: str


def diagnose(params: Params, workspace: Path) -> Iterator[Check]:
    """Check the Python, the downloads, the disk, the device, Java and the endpoints' keys."""
    with chdir(workspace):
        yield Check("ok", "params", f"the preset {params.preset} is valid")
        yield _check_python()
        yield from _check_inputs(params)
        yield from _check_device(params)
        yield from _check_java(params)
        yield from _check_keys(params)
        if params.report.projection == "umap" and not find_spec("umap"):
            yield Check("fault", "report", "the projection umap needs the extra `umap`")


def _check_python() -> Check:
    python = shutil.which("python")
    if python and shutil.which("ordo", path=Path(python).parent):
        return Check("ok", "python", f"the stages will run under {python}")
    return Check("fault", "python", "the one on PATH lacks Ordo; activate Ordo's environment")


def _check_inputs(params: Params) -> Iterator[Check]:
    """Check that each source and model can be reached, and that the disk has room for them."""
    mirror = named_mirror()
    if mirror and not mirror.is_dir():
        yield Check("fault", "ORDO_MIRROR", f"{mirror} is not a folder")
    keys = params.keys("sources", "models")
    reach = partial(_reach, params, mirror or Path("data/mirror"))
    with ThreadPoolExecutor(8) as pool:
        files_by_key = dict(zip(keys, pool.map(reach, keys), strict=True))
    download_size = 0
    for key, files in files_by_key.items():
        failures = [file for file in files if not file.ok]
        for file in failures or files[:1]:
            yield Check("ok" if file.ok else "fault", str(key), file.detail)
        download_size += sum(file.to_download or 0 for file in files)
    yield _check_disk(params, download_size)


def _reach(params: Params, mirror: Path, key: Key) -> list[Reach]:
    if key.table == "sources":
        return reach_source(key.name, params.entry(key), mirror)
    source = params.named_by(key).get("path")
    if source:
        return [Reach(True, f"inside {source}")]
    return [reach_model(params.entry(key), mirror)]


def _check_disk(params: Params, download_size: int) -> Check:
    free = shutil.disk_usage(".").free
    models = params.keys("models", "generators")
    missing = [key for key in models if not Path("data", key.table, key.name).exists()]
    # A download lies in the local store until it is unpacked, so it needs its room twice.
    for_downloads = 2 * download_size
    needed = for_downloads + _ROOM_FOR_A_MODEL * len(missing)
    detail = (
        f"{free / _GIGABYTE:,.1f} GB free; downloads and models need about "
        f"{needed / _GIGABYTE:,.1f} GB, and embeddings more"
    )
    if free < for_downloads:
        return Check("fault", "disk", detail)
    return Check("warning" if free < needed else "ok", "disk", detail)


def _check_device(params: Params) -> Iterator[Check]:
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


def _check_java(params: Params) -> Iterator[Check]:
    metrics = {metric for generation in params.generations.values() for metric in generation.coco}
    for metric in sorted(metrics):
        need = lacking(metric)
        if need:
            yield Check("warning", metric.upper(), f"will be null; it needs {need}")
        else:
            yield Check("ok", metric.upper(), "can run")


def _check_keys(params: Params) -> Iterator[Check]:
    for key in params.keys("generators", "systems.orderings"):
        entry = params.entry(key)
        endpoint = entry.endpoint if key.table == "generators" else entry.prompted
        if not endpoint:
            continue
        variable = key_variable(endpoint)
        if variable is None:
            yield Check("ok", str(key), "no key is sent")
        elif os.environ.get(variable):
            yield Check("ok", str(key), f"{variable} is set")
        else:
            yield Check("warning", str(key), f"{variable} is not set")
