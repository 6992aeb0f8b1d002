import runpy
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from flask import Flask
from lxml import html

import reliableweb
from reliableweb.contrib.flask import ReliableWeb
from support import EXAMPLES
from support.clocks import remove_haste
from support.engines import Scripted
from support.upstream import PATIENCE


def app_with(config):
    app = Flask(__name__)
    app.config["RELIABLEWEB"] = config
    return app


def example_app():
    example = EXAMPLES / "flask_app"
    app = runpy.run_path(str(example / "app.py"))["create_app"]()
    app.root_path = str(example)
    return app


@pytest.fixture
def visitor(fake_web):
    return example_app().test_client()


def test_the_verbs_use_the_app_s_settings(fake_web, caplog):
    ReliableWeb(app_with({"ENGINES": ["tavily"], "serch_budget": 5}))
    assert reliableweb.search("pools")[0].engines == ("tavily",)
    assert "did you mean search_budget" in caplog.text


def test_each_app_of_a_factory_keeps_its_own_client(fake_web):
    web, apps = ReliableWeb(), {name: app_with({"engines": [name]}) for name in ("exa", "tavily")}
    for app in apps.values():
        web.init_app(app)
    for name, app in apps.items():
        with app.app_context():
            assert web.client.search("pools")[0].engines == (name,)


def test_a_forgotten_init_app_and_a_wrong_config_are_named():
    with Flask(__name__).app_context(), pytest.raises(RuntimeError, match="init_app"):
        ReliableWeb().client.status()
    with pytest.raises(TypeError, match="RELIABLEWEB must be a dict"):
        ReliableWeb(app_with("engines=exa"))


def test_web_text_in_the_example_stays_text(visitor, fake_web):
    markup = '"></title><script>alert(1)</script><img src=x onerror=alert(2)>'
    row = {"url": 'https://shore.example/"onclick="alert(3)', "title": markup, "snippet": markup}
    fake_web.add_results(markup, [row, "javascript:alert(4)"])
    page = html.fromstring(visitor.get("/", query_string={"q": markup}).text)
    assert page.xpath("//script | //img | //@onerror | //@onclick") == []
    assert page.xpath("//input/@value") == page.xpath("//section[last()]//a/text()") == [markup]


def test_the_example_says_when_it_has_nothing_to_show(visitor, fake_web):
    fake_web.add_results("nothing", [])
    assert "<li>" not in visitor.get("/").text and fake_web.calls == []
    assert "Nothing was found" in visitor.get("/?q=nothing").text
    assert "The query is longer than" in visitor.get(f"/?q={'x' * 3000}").text
    fake_web.fail()
    assert visitor.get("/?q=pools").status_code == 503


def test_the_example_shows_results_as_they_come(server, monkeypatch):
    remove_haste(monkeypatch)
    slow = Scripted(server, "slow", gate=threading.Event())
    app = example_app()
    app.config["RELIABLEWEB"] = {"engines": [Scripted(server, "quick"), slow]}
    ReliableWeb(app)
    text = ""
    for chunk in app.test_client().get("/?q=pools").iter_encoded():
        text += chunk.decode()
        if "</section>" in text:
            slow.gate.set()
    first, last = (section.text_content() for section in html.fromstring(text).xpath("//section"))
    assert "quick title" in first and "slow title" not in first
    assert "quick title" in last and "slow title" in last


@pytest.mark.parametrize("options", [[], ["--preload"]], ids=["gevent", "gevent-preload"])
def test_one_gevent_worker_serves_searches_side_by_side(gunicorn, upstream, tmp_path, options):
    together = threading.Barrier(6)
    upstream.server.route("/search", lambda handler: (together.wait(PATIENCE), upstream.answer(handler)))
    state = f"sqlite:///{tmp_path}/state.db"
    site = gunicorn("flask_app", "--worker-class=gevent", *options, "app:create_app()", RELIABLEWEB_STATE=state)
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda query: requests.get(site, {"q": query}, timeout=PATIENCE), "abcdef"))
    assert all("Hollows of the rock." in reply.text for reply in replies)
