"""Certificates and proxies, with real TLS, tinyproxy and microsocks."""

import os
import shutil
import socket
import ssl
import subprocess
import threading
from contextlib import suppress

import pytest
import requests
import trustme

from reliableweb import BlockedURL, FetchTimeout, InvalidArgument, ProviderError
from support.engines import eventually
from support.servers import Server

NAME = "site.example.org"


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


@pytest.fixture
def bundle(authority, tmp_path):
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    return tmp_path / "ca.pem"


@pytest.fixture
def tls(authority):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(NAME, "localhost").configure_cert(context)
    return context


@pytest.fixture
def site(tls, dns):
    dns.add(NAME, ["127.0.0.1"])
    with Server(tls=tls) as running:
        running.url = f"https://{NAME}:{running.port}"
        yield running


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def socks(need, tmp_path):
    """The address of a real SOCKS5 proxy with a login. Being another process, it knows none of the tests' names."""
    program, port = need(shutil.which("microsocks"), "microsocks"), free_port()
    command = [program, "-i", "127.0.0.1", "-p", str(port), "-u", "ann", "-P", "p@w"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: is_listening(port))
            yield f"127.0.0.1:{port}"
        finally:
            process.kill()


@pytest.fixture
def tinyproxy(need, tmp_path):
    """Starts it with extra lines of configuration; gives its port and a function that reads its log."""
    program, running = need(shutil.which("tinyproxy"), "tinyproxy"), []

    def start(*lines):
        port = free_port()
        log, config = tmp_path / "proxy.log", tmp_path / "proxy.conf"
        config.write_text("\n".join([f"Port {port}", "Listen 127.0.0.1", f'LogFile "{log}"', *lines, ""]))
        running.append(subprocess.Popen([program, "-d", "-c", config], stderr=subprocess.DEVNULL))
        eventually(lambda: log.exists() and "Accepting connections" in log.read_text())
        return port, log.read_text

    yield start
    for process in running:
        process.kill()
        process.wait()


@pytest.mark.parametrize("variable", ["RELIABLEWEB_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"])
def test_the_usual_ca_variables_work_and_the_connection_is_kept(local, site, bundle, monkeypatch, variable):
    monkeypatch.setenv(variable, str(bundle))
    client = local()
    assert client.fetch(site.page("/a")).ok and client.fetch(site.page("/b")).ok
    assert site.connections == 1


def test_tls_is_always_verified(local, site, bundle, dns):
    dns.add("other.example.org", ["127.0.0.1"])
    with pytest.raises(ProviderError, match="certificate"):
        local().fetch(site.page("/"))
    with pytest.raises(ProviderError, match="certificate"):
        local(ca_bundle=bundle).fetch(f"https://other.example.org:{site.port}/")
    with pytest.raises(ProviderError, match="certificate") as caught:
        local().safe_session().get(site.url, verify=False)
    assert isinstance(caught.value, requests.exceptions.SSLError)
    assert site.seen == []


@pytest.mark.parametrize("variable", ["HTTPS_PROXY", "http_proxy"])
def test_a_proxy_is_given_the_screened_address_and_the_site_its_own_name(
    local, site, server, bundle, tinyproxy, monkeypatch, variable
):
    port, log = tinyproxy("BasicAuth ann pw")
    monkeypatch.setenv(variable, f"http://ann:pw@127.0.0.1:{port}")
    target = {"HTTPS_PROXY": site, "http_proxy": server}[variable]
    url = target.page("/").replace("127.0.0.1", NAME)
    client = local(ca_bundle=bundle)
    assert client.fetch(url).ok
    assert f"CONNECT 127.0.0.1:{target.port}" in log() and NAME not in log()
    assert target.seen[0].headers["Host"] == f"{NAME}:{target.port}"
    assert "Proxy-Authorization" not in target.seen[0].headers
    with pytest.raises(FetchTimeout):
        client.fetch(target.raw("/drip", b"HTTP/1.1 200 OK\r\n\r\n", b"x").replace("127.0.0.1", NAME), budget=0.3)


def test_the_guard_holds_through_a_proxy(make_client, site, tinyproxy):
    port, log = tinyproxy()
    with pytest.raises(BlockedURL):
        make_client(proxy=f"127.0.0.1:{port}").fetch(site.url)
    for host in ("127.0.0.1", "localhost"):
        with pytest.raises(BlockedURL):
            make_client(proxy=f"127.0.0.1:{port}", trust_proxy=True).fetch(f"http://{host}:{site.port}/")
    assert "Request" not in log()


def test_a_trusted_proxy_and_the_services_get_names(make_client, server, dns):
    server.page(f"http://{NAME}/page")
    server.page("http://searx.internal/search", {"results": []})
    proxy = f"http://ann:p%40w@127.0.0.1:{server.port}"
    dns.reset()
    assert make_client(proxy=proxy, trust_proxy=True).fetch(f"http://{NAME}/page").ok
    assert len(make_client(proxy=proxy, engines="searxng", searxng_url="searx.internal").search("q")) == 0
    assert dns.asked == []
    assert {seen.headers["Proxy-Authorization"] for seen in server.seen} == {"Basic YW5uOnBAdw=="}


def test_a_proxy_that_refuses_the_tunnel_is_reported_with_the_way_out(local, server, tinyproxy):
    port, _ = tinyproxy("ConnectPort 443")
    with pytest.raises(ProviderError, match=r"403.*trust_proxy"):
        local(proxy=f"http://127.0.0.1:{port}").fetch(server.page("/"))


def test_an_https_proxy_carries_tls_inside_its_own(local, site, bundle, tls, tinyproxy):
    port, _ = tinyproxy()

    def copy(source, sink):
        with suppress(OSError):
            for data in iter(lambda: source.recv(65536), b""):
                sink.sendall(data)

    def terminate_tls(listener):
        with (
            tls.wrap_socket(listener.accept()[0], True) as outer,
            socket.create_connection(("127.0.0.1", port)) as inner,
        ):
            threading.Thread(target=copy, args=(inner, outer), daemon=True).start()
            copy(outer, inner)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=terminate_tls, args=(listener,), daemon=True).start()
        client = local(ca_bundle=bundle, proxy=f"https://localhost:{listener.getsockname()[1]}")
        assert client.fetch(site.page("/a")).ok
        with pytest.raises(FetchTimeout, match=r"0\.3 s"):
            client.fetch(site.hang("/b"), budget=0.3)


def test_a_name_that_only_the_proxy_could_resolve_is_reported_with_the_way_out(local):
    with pytest.raises(ProviderError, match=r"cannot resolve.*trust_proxy"):
        local(proxy="http://127.0.0.1:1").fetch("https://nowhere.example.org/")


def test_choosing_a_proxy_never_writes_to_the_environment_that_threads_share(local, server, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "http://127.0.0.1:1")
    monkeypatch.setenv("NO_PROXY", "*")
    written = []
    with monkeypatch.context() as patch:
        patch.setattr(os, "putenv", lambda name, _: written.append(name))
        assert local().fetch(server.page("/")).ok
    assert written == []


def test_no_proxy_is_honoured(local, server, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "http://127.0.0.1:1")
    monkeypatch.setenv("NO_PROXY", "example.com, 127.0.0.0/8")
    assert local().fetch(server.page("/")).ok


@pytest.mark.parametrize("variable", ["RELIABLEWEB_PROXY", "ALL_PROXY"])
def test_a_proxy_that_cannot_be_used_fails_the_call_and_is_not_gone_round(local, server, monkeypatch, variable, caplog):
    monkeypatch.setenv(variable, "socks4://ann:hunter2@127.0.0.1:1080")
    client = local(engines="searxng", searxng_url=server.url)
    for call in (client.fetch, client.search, client.safe_session().get):
        with pytest.raises(InvalidArgument, match="proxy") as caught:
            call(server.url)
        assert "hunter2" not in f"{caught.value} {caplog.text}"
    assert server.connections == 0


@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "SOCKS"])
def test_a_socks_proxy_is_given_the_screened_address(local, make_client, site, bundle, socks, monkeypatch, scheme):
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://ann:p%40w@{socks}/")
    client = local(ca_bundle=bundle)
    assert client.fetch(site.page("/a")).ok and client.fetch(site.page("/b")).ok
    with pytest.raises(BlockedURL):
        make_client().fetch(site.url)
    assert site.connections == 1


def test_a_service_is_reached_through_a_socks_proxy_by_name(make_client, server, socks, dns, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", f"socks5://ann:p%40w@{socks}")
    server.page("/search", {"results": [{"url": "https://example.org/"}]})
    dns.reset()
    assert len(make_client(engines="searxng", searxng_url=f"http://localhost:{server.port}").search("q")) == 1
    assert dns.asked == []


@pytest.mark.parametrize(
    ("login", "words"), [("", "wants a login"), ("ann:hunter2@", "did not accept"), ("ann:p%40w@", "host refused")]
)
def test_a_socks_proxys_refusal_is_explained(local, socks, monkeypatch, login, words):
    monkeypatch.setenv("ALL_PROXY", f"socks5://{login}{socks}")
    with pytest.raises(ProviderError, match=words) as caught:
        local().fetch(f"http://127.0.0.1:{free_port()}/")
    assert "hunter2" not in str(caught.value)


def test_the_budget_covers_a_socks_proxy_that_says_nothing(local, server, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as deaf, pytest.raises(FetchTimeout):
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{deaf.getsockname()[1]}")
        local().fetch(server.page("/"), budget=0.2)
