import numpy as np
import pytest

from ordo.sentences.orderers.node_maps import principal_components


@pytest.mark.parametrize("seed", range(5))
def test_components_are_the_svds_with_the_farthest_node_on_the_positive_side(seed):
    vectors = np.random.default_rng(seed).normal(size=(20, 6)).astype(np.float32)
    left, sizes, _ = np.linalg.svd(vectors - vectors.mean(0), full_matrices=False)
    expected = [axis if axis.max() > -axis.min() else -axis for axis in (left * sizes).T]

    components = np.array(principal_components(vectors)).T
    np.testing.assert_allclose(components[:6], expected, atol=1e-3)
