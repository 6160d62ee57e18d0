import pytest

from tests.pipeline.forks import forked_python
from tests.release.stored import NARROW_VECTORS


@pytest.fixture(scope="session")
def narrow_forks():
    """Like `forks`, but with the CPU's instructions that the old figures were made with."""
    with forked_python(hash_seed=1, **NARROW_VECTORS) as environment:
        yield environment
