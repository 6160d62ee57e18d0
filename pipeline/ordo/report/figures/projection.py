"""Node vectors laid out in a plane."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ordo.errors import OrdoError
from ordo.params.schema import Projection

_FEWEST_FOR_UMAP = 4


def project(components: Sequence[Sequence[float]], projection: Projection) -> NDArray[np.float64]:
    """(nodes, 2), from each node's principal components, the largest first."""
    vectors = np.array(components)
    if projection == "pca":
        return vectors[:, :2]
    if len(vectors) < _FEWEST_FOR_UMAP:
        raise OrdoError("there are too few test sentences for UMAP; set report.projection to pca")
    try:
        from umap import UMAP
    except ImportError:
        raise OrdoError(
            "report.projection is umap, which is not installed; "
            "install Ordo's extra `umap`, or set it to pca"
        ) from None
    layout = UMAP(n_neighbors=min(15, len(vectors) - 1), random_state=0, n_jobs=1)
    return layout.fit_transform(vectors).astype(np.float64)
