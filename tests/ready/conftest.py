from tests.sources.conftest import python, server, write_model  # noqa: F401
