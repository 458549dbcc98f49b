import pytest

from support.server import TOKEN, Server, load


@pytest.fixture(scope="module")
def writable_server(gptkb, tmp_path_factory):
    with Server(gptkb, load(gptkb, tmp_path_factory.mktemp("writable"), ""), "--token", TOKEN) as server:
        yield server


@pytest.fixture
def empty(writable_server):
    """A server with no triples, which takes TOKEN."""
    assert writable_server.update("DROP ALL").status == 204
    return writable_server
