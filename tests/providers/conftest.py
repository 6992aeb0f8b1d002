import pytest
import responses

from support import SAMPLES
from support.providers import ANY_URL, KEY, NEEDING_KEYS, ROWS


@pytest.fixture
def wire():
    with responses.RequestsMock(assert_all_requests_are_fired=False) as mock:
        yield mock


@pytest.fixture
def answering(wire, make_client, dns):
    """A client with one provider, which answers with a sample file, or with the reply that is given."""

    def make(file, *, keyed=False, **reply):
        service = file.partition("/")[0]
        if file in ROWS:
            row = ROWS[file]
            reply = {"body": (SAMPLES / file).read_bytes(), "status": row["status"], "headers": row["headers"]}
            keyed = keyed or (service in ("exa", "parallel", "you") and "/mcp" not in file)
        for method in ("GET", "POST"):
            wire.add(method, ANY_URL, **reply)
        settings = {"searxng_url": "http://searx.internal:8080/"}
        if service != "jina":
            settings["engines"] = [service]
        if service in ("jina", "exa", "firecrawl", "keenable"):
            settings["readers"] = [service]
        if keyed or service in NEEDING_KEYS:
            settings["api_keys"] = {service: KEY}
        dns.add("example.org", ["93.184.215.14"])  # judged, never dialled: only the reader is asked
        return make_client(**settings)

    return make
