import os
import socket
from ipaddress import ip_address

import pytest

import reliableweb
from support.servers import Dns, Server

pytest_plugins = ["support.deployment"]

_OUTSIDE_INFLUENCES = ("_API_KEY", "_PROXY", "_CA_BUNDLE", "SSL_CERT_FILE", "SSL_CERT_DIR", "DSH_HOME")


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch, tmp_path):
    """No key, proxy or setting of the person who runs the tests reaches them."""
    for name in list(os.environ):
        if name.upper().endswith(_OUTSIDE_INFLUENCES) or name.startswith(("RELIABLEWEB_", "SEARXNG_")):
            monkeypatch.delenv(name)
    home = tmp_path / "home"
    home.mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / ".cache"))
    monkeypatch.setattr("reliableweb._client.default._client", None)


@pytest.fixture(autouse=True, scope="session")
def dns_stays_here():
    """Whatever a test gets wrong, this process looks up no real name and connects to nothing but loopback."""
    names = Dns(socket.getaddrinfo)
    real_connect = socket.socket.connect_ex

    def connect_ex(sock, address):
        assert ip_address(address[0]).is_loopback, f"a test tried to connect to {address}"
        return real_connect(sock, address)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket, "getaddrinfo", names.getaddrinfo)
        patch.setattr(socket.socket, "connect_ex", connect_ex)
        yield names


@pytest.fixture
def dns(dns_stays_here):
    yield dns_stays_here
    dns_stays_here.reset()


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def make_client():
    """Builds clients, and closes them after the test."""
    clients = []

    def make(**settings):
        clients.append(reliableweb.Client(**settings))
        return clients[-1]

    yield make
    for client in clients:
        client.close()


@pytest.fixture
def need():
    """Skips a test whose outside program is missing. In CI that is a failure."""

    def check(found, what):
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not available")
        return found

    return check
