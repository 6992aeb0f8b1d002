import runpy
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest

from reliableweb._research import reranking
from reliableweb.tools import Toolset

URL = "https://shore.example/"
OURS = "## Tide pools\n\nTide pools are pools left by the tide."
THEIRS = "## Origin\n\nThey form in hollows, as pools of seawater."


@pytest.fixture(autouse=True)
def page(fake_web):
    fake_web.add_page(URL, f"{OURS}\n\n{THEIRS}", headers={"Content-Type": "text/markdown"})


def research(client):
    brief = client.research("tide pools", max_chars=60, sources=URL)
    return brief.sources[0].passages, brief.attempts[-1].provider, brief.attempts[-1].outcome


def prefer_hollows(query, texts):
    assert query == "tide pools"
    return [text.count("hollows") for text in texts]


def test_the_users_model_orders_the_passages(make_client):
    assert research(make_client())[0] == (OURS,)
    assert research(make_client(rerank=prefer_hollows)) == ((THEIRS,), "rerank", "ok")


def test_the_model_sees_each_piece_below_its_pages_title(make_client, fake_web):
    fake_web.add_page(URL, "<title>Shore</title><h2>One</h2><p>Tide pools.</p><h2>Two</h2><p>More pools.</p>")
    seen = []
    research(make_client(rerank=lambda _, texts: seen.extend(texts) or [0] * len(texts)))
    assert seen == ["Shore\n\n## One\n\nTide pools.", "Shore\n\n## Two\n\nMore pools."]


def test_web_fetch_asks_the_model_too(make_client):
    asked = []
    tools = Toolset(make_client(rerank=lambda query, texts: asked.append(query) or [0] * len(texts)))
    assert OURS in tools.call("web_fetch", {"url": URL, "query": "tide pools"})
    assert asked == ["tide pools"]


@pytest.mark.parametrize("scores", [None, [], [0, 1, 2], ["a", "b"], [float("nan"), 1]])
def test_our_order_stands_if_the_model_fails(make_client, caplog, scores):
    assert research(make_client(rerank=lambda *_: scores)) == ((OURS,), "rerank", "transient")
    assert "rerank failed" in caplog.text


def test_our_order_stands_if_the_model_is_late(make_client, monkeypatch):
    monkeypatch.setattr(reranking, "_RERANK_SECONDS", 0.01)
    released = threading.Event()
    try:
        assert research(make_client(rerank=lambda *_: released.wait(60))) == ((OURS,), "rerank", "late")
    finally:
        released.set()


def test_the_manuals_example_gives_its_model_pairs_of_question_and_text(fake_web, monkeypatch, capsys):
    pairs = []

    def predict(given):
        pairs.extend(given)
        return [text.count("hollows") for _, text in given]

    library = SimpleNamespace(CrossEncoder=lambda _name: SimpleNamespace(predict=predict))
    monkeypatch.setitem(sys.modules, "sentence_transformers", library)
    monkeypatch.setattr(sys, "argv", ["rerank.py", "tide pools"])
    fake_web.add_results("tide pools", [URL])
    example = runpy.run_path(str(Path(__file__).parents[2] / "docs/examples/rerank.py"), run_name="__main__")
    with example["web"] as web:
        assert "hollows" in capsys.readouterr().out
        assert {question for question, _ in pairs} == {"tide pools"}
        assert research(web) == ((THEIRS,), "rerank", "ok")
