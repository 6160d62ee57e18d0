from pathlib import Path

import pytest

from tests.pipeline.workspaces import new_workspace


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    # Two groups of like length, one for each worker, since each runs the pipeline from cold.
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent) and "warm" in item.fixturenames:
            item.add_marker(pytest.mark.pipeline)
            shared = item.path.stem in ("test_reruns", "test_remotes", "test_export", "test_status")
            item.add_marker(pytest.mark.xdist_group("reruns" if shared else "pipeline"))


@pytest.fixture(scope="session")
def warm(tmp_path_factory, forks):
    """A workspace in which `dvc repro` has run, with its lock committed. Never change it."""
    workspace = new_workspace(tmp_path_factory.mktemp("warm"), forks)
    workspace.repro()
    workspace.commit()
    return workspace


@pytest.fixture
def workspace(warm, tmp_path):
    return warm.copy(tmp_path / "workspace")
