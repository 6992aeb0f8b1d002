"""The agents of docs/recipes.rst, in the real frameworks and with a scripted model. Run with `tox -e frameworks`."""

import asyncio
import json
import runpy

import pytest

from reliableweb.tools import Toolset
from support import EXAMPLES
from support.scripted_model import reply_as_openai, text_of

PAGE = "https://shore.example/"


def langchain(url):
    from langchain_openai import ChatOpenAI

    return ChatOpenAI(model="scripted", base_url=url)


def llama_index(url):
    from llama_index.llms.openai_like import OpenAILike

    return OpenAILike(model="scripted", api_base=url, is_chat_model=True, is_function_calling_model=True)


def pydantic_ai(url):
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    return OpenAIChatModel("scripted", provider=OpenAIProvider(base_url=url))


def openai_agents(url):
    from agents import OpenAIChatCompletionsModel
    from openai import AsyncOpenAI

    return OpenAIChatCompletionsModel("scripted", AsyncOpenAI(base_url=url))


def smolagents(url):
    from smolagents import OpenAIModel

    return OpenAIModel("scripted", api_base=url)


@pytest.mark.parametrize("make_model", [langchain, llama_index, pydantic_ai, openai_agents, smolagents])
def test_the_model_gets_the_prompt_and_the_page_that_it_asks_for(make_model, server, fake_web, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    monkeypatch.setenv("OPENAI_AGENTS_DISABLE_TRACING", "1")
    monkeypatch.setenv("LANGSMITH_TRACING", "false")
    fake_web.add_page(PAGE, "<p>Pools refill twice a day.</p>")
    transcripts = []

    def answer(handler):
        request = json.loads(handler.body)
        transcripts.append("\n".join(text_of(message.get("content")) for message in request["messages"]))
        if len(transcripts) == 1:
            reply_as_openai(handler, request, calls=[("web_fetch", {"url": PAGE})])
        elif make_model is smolagents:
            reply_as_openai(handler, request, calls=[("final_answer", {"answer": "Twice a day."})])
        else:
            reply_as_openai(handler, request, text="Twice a day.")

    server.route("/v1/chat/completions", answer)
    ask = runpy.run_path(str(EXAMPLES / f"frameworks/with_{make_model.__name__}.py"))["ask"]

    result = ask(make_model(f"{server.url}/v1"), "How often do tide pools refill?")
    if asyncio.iscoroutine(result):
        result = asyncio.run(result)

    assert result == "Twice a day."
    assert Toolset().prompt in transcripts[0]
    assert "Pools refill twice a day." in transcripts[1]
