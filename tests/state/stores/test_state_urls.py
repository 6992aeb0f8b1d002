"""The setting `state`, as people type it."""

import logging
import shutil
import sys
import tempfile

import pytest
import trustme

from support.upstream import RedisServer


@pytest.fixture
def is_shared(upstream, make_client, caplog):
    caplog.set_level(logging.DEBUG)

    def check(state):
        first, second = (make_client(state=state, engines=[upstream.engine()]) for _ in "12")
        assert first.search("tide pools")
        return second.search("tide pools").cached

    return check


@pytest.fixture
def start_redis(need, tmp_path):
    need(shutil.which("redis-server"), "redis-server")
    return lambda *options: RedisServer(tmp_path, *options)


@pytest.mark.parametrize(
    ("state", "file"),
    [
        ("sqlite://{here}/new/folder/state.db", "new/folder/state.db"),
        ("sqlite:///{here}/state.db", "state.db"),
        ("sqlite:///~/.cache/state.db", "home/.cache/state.db"),
        ("sqlite://~/state.db", "home/state.db"),
        ("sqlite:///state.db", "state.db"),
        ("sqlite://state.db", "state.db"),
        ("sqlite:///./var/state.db", "var/state.db"),
        (" SQLite:///./my état.db\n", "my état.db"),
    ],
)
def test_an_sqlite_file_is_where_it_was_meant(is_shared, tmp_path, monkeypatch, state, file):
    monkeypatch.chdir(tmp_path)
    assert is_shared(state.format(here=tmp_path))
    assert (tmp_path / file).is_file()


def test_sqlite_s_name_for_memory_makes_no_file(is_shared, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert not is_shared("sqlite:///:memory:")
    assert not list(tmp_path.glob("*memory*"))


@pytest.mark.parametrize(
    ("password", "state"),
    [
        ("hunter2", "redis://:hunter2@127.0.0.1:{port}"),
        ("hunter2", "redis://default:hunter2@localhost:{port}/3?socket_timeout=5"),
        ("hunter2@", "redis://:hunter2@@127.0.0.1:{port}/"),
        ("hunter2/#", "redis://:hunter2%2F%23@127.0.0.1:{port}"),
        ("hunter2@", "redis://127.0.0.1:{port}?password=hunter2@"),
        ("hunter2", "unix://:hunter2@{socket}?db=2"),
        ("hunter2", "valkey://:hunter2@127.0.0.1:{port}/1"),
        ("hunter2", "redis://:hunter2@127.0.0.1:{port}//"),
        ("hunter2", "redis+socket://:hunter2@{socket}?virtual_host=2"),
        ("hunter2", "socket://:hunter2@{socket}"),
    ],
)
def test_redis_with_a_password(start_redis, is_shared, caplog, password, state):
    with tempfile.TemporaryDirectory() as folder:  # a socket's path must be short
        socket = f"{folder}/redis"
        with start_redis("--requirepass", password, "--unixsocket", socket) as server:
            assert is_shared(state.format(port=server.port, socket=socket))
    assert "hunter2" not in caplog.text


def test_redis_over_tls(start_redis, is_shared, tmp_path, caplog):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "own.pem")
    options = "--port 0 --tls-port {port} --tls-cert-file own.pem --tls-key-file own.pem --tls-auth-clients no"
    with start_redis(*options.split()) as server:
        url = f"rediss://127.0.0.1:{server.port}"
        assert not is_shared(url)
        assert "certificate verify failed" in caplog.text
        assert is_shared(f"{url}/1?ssl_ca_certs={tmp_path}/ca.pem")
        assert is_shared(f"{url}/2?ssl_ca_certs={tmp_path}/ca.pem&ssl_cert_reqs=CERT_REQUIRED")  # as Celery has it
        assert is_shared(f"valkeys://127.0.0.1:{server.port}/3?ssl_ca_certs={tmp_path}/ca.pem")


@pytest.mark.parametrize(
    ("state", "words"),
    [
        ("redis://user:hunter2@127.0.0.1:{port}", "AuthenticationError"),
        ("redis://:hunter2/x@127.0.0.1:{port}", "percent-encode"),
        ("redis://hunter2#x@127.0.0.1:{port}", "percent-encode"),
        ("redis://:hunter2[@127.0.0.1:{port}", "no valid Redis URL"),
        ("redis://127.0.0.1:{port}?pasword=hunter2", "no valid Redis URL"),
        ("redis://:hunter2@gone.test:{port}", "Name or service not known"),
        ("unix://:hunter2@{here}/none", "No such file"),
        ("sentinel://:hunter2@127.0.0.1:{port}", "Sentinel is not supported"),
        ("redis:/:hunter2@127.0.0.1:{port}", "state is wrong"),
    ],
)
def test_a_mistake_is_explained_without_the_password(redis_server, is_shared, tmp_path, caplog, dns, state, words):
    assert not is_shared(state.format(port=redis_server.port, here=tmp_path.parent))
    assert words in caplog.text and "hunter2" not in caplog.text + str(dns.asked)


def test_a_missing_driver_is_named(is_shared, upstream, caplog, monkeypatch):
    monkeypatch.setitem(sys.modules, "redis", None)
    monkeypatch.delitem(sys.modules, "reliableweb._state.stores.redis", raising=False)
    assert not is_shared(f"redis://127.0.0.1:{upstream.server.port}")
    assert "pip install 'reliableweb[redis]'" in caplog.text
