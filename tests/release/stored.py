"""What a release stored, and how today's results are compared with it."""

import json
import platform
import tarfile
from pathlib import Path

import pyarrow.parquet as pq
import pytest

HERE = Path(__file__).parent

ENVIRONMENT = {"ORDO_MIRROR": "own/mirror"}
"""What a stored workspace expects."""

NARROW_VECTORS = {"ATEN_CPU_CAPABILITY": "avx2", "ONEDNN_MAX_CPU_ISA": "AVX2"}
"""The figures were stored with AVX2. A tiny random model's beams nearly tie, so the rounding of
wider vectors changes its sentences."""
if platform.machine() != "x86_64":
    NARROW_VECTORS = {}


def unpack(release, folder):
    (path,) = (HERE / f"r{release}").glob("*.tar.xz")
    with tarfile.open(path) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # Python 3.11.2 has none.
        archive.extractall(folder)
    return folder


def assert_same(new, old, rounding=1.5e-3):
    """But for rounding of the third decimal, and for keys that have been added since."""
    if isinstance(old, dict):
        for key in old:
            # A map's last axes are those along which the nodes differ by rounding alone.
            assert_same(new[key], old[key], 1e-2 if key == "components" else rounding)
    elif isinstance(old, list):
        for ours, theirs in zip(new, old, strict=True):
            assert_same(ours, theirs, rounding)
    else:
        assert new == (pytest.approx(old, abs=rounding) if isinstance(old, float) else old)


def turn_axes(nodes):
    """Each axis of the release's maps points whichever way its machine happened to give."""
    for state in {node["state"] for node in nodes}:
        points = [node["components"] for node in nodes if node["state"] == state]
        signs = [-1 if max(axis, key=abs) < 0 else 1 for axis in zip(*points, strict=True)]
        for point in points:
            point[:] = [sign * value for sign, value in zip(signs, point, strict=True)]


def stored(folder):
    """Each Parquet table, and each run's scores."""
    tables = {file: pq.read_table(file).to_pylist() for file in folder.rglob("*.parquet")}
    for file in folder.rglob("nodes.parquet"):
        turn_axes(tables[file])
    scores = {file: json.loads(file.read_text())["test"] for file in folder.rglob("scores.json")}
    return {file.relative_to(folder): value for file, value in (tables | scores).items()}
