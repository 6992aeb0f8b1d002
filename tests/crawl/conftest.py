import pytest

from support.crawled_site import CrawledSite


@pytest.fixture
def site(server):
    return CrawledSite(server)


@pytest.fixture
def client(make_client):
    return make_client(allow_networks=["127.0.0.1"], workers=0)
