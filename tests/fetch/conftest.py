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


@pytest.fixture
def state(tmp_path, monkeypatch):
    """A store for several clients, which a busy machine cannot make look slow or dead."""
    monkeypatch.setattr("reliableweb._state.store_caller.PATIENCE_SECONDS", 30)
    monkeypatch.setattr("reliableweb._state.leases.LEASE_SECONDS", 30)
    return f"sqlite:///{tmp_path}/state"
