"""Node vectors by position in the document, reduced for plotting (STaCK, figures 3 and 4)."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ordo.artifacts.tables import declare, read_records

FILE = "nodes.parquet"
SCHEMA = declare(
    "nodes",
    1,
    state=pa.string(),
    position=pa.int32(),
    sentences=pa.int32(),
    components=pa.list_(pa.float32()),
)

_COMPONENTS = 32


@dataclass(frozen=True)
class MappedNode:
    state: str
    """Which vectors, such as "past" or "sentence, after training"."""
    position: int
    """Of its sentence in the gold order, from 0."""
    sentences: int
    """In its document."""
    components: list[float]
    """Principal components among the nodes of its state, the largest first."""


def principal_components(vectors: NDArray[np.float32]) -> list[list[float]]:
    centred = vectors - vectors.mean(0)
    variances, axes = np.linalg.eigh((centred @ centred.T).astype(np.float64))
    components = (axes * np.sqrt(variances.clip(0)))[:, ::-1][:, :_COMPONENTS]
    # LAPACK's signs differ between machines, so each axis is turned towards its farthest node.
    farthest = np.take_along_axis(components, np.abs(components).argmax(0, keepdims=True), 0)
    return (components * np.sign(farthest)).round(3).tolist()


def read_node_map(folder: Path) -> list[MappedNode]:
    return read_records(folder / FILE, SCHEMA, MappedNode)
