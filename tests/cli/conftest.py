import pytest

from tests.sources.conftest import python, server  # noqa: F401


@pytest.fixture
def workspace(tmp_path, monkeypatch, ordo):
    """A new demo workspace, in which nothing has run. It is the current folder."""
    ordo("init", tmp_path / "work")
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work"
