import pytest

from support.fetches import RENDERED, URL


@pytest.fixture
def local(make_client):
    """A client that may fetch from the tests' own servers, and has no readers."""
    return make_client(allow_private_network=True, readers="direct")


@pytest.fixture
def web(fake_web):
    """The fake web, in which the readers can read `URL`."""
    fake_web.add_rendering(URL, RENDERED)
    return fake_web
