import pytest


@pytest.fixture
def local(make_client):
    return lambda **settings: make_client(allow_private_network=True, readers="direct", **settings)


@pytest.fixture(params=["fetch", "session"])
def get(request, local):
    def text(url, **settings):
        client = local(**settings)
        if request.param == "fetch":
            return client.fetch(url).markdown
        return client.safe_session().get(url).text

    return text
