"""The definitions against the vendors' own SDKs, and the documented loops on their real clients."""

import runpy

import pytest
from jsonschema import Draft202012Validator
from pydantic import TypeAdapter

from reliableweb.tools import Toolset
from support import EXAMPLES
from support.scripted_model import ScriptedModel

NAMES = ["web_search", "web_fetch", "web_research"]


def definitions(format):
    return Toolset(research=True).definitions(format)


def assert_fits(typed_dict, values):
    """Validation drops the keys that a type does not know, so equality shows that there are none."""
    assert TypeAdapter(list[typed_dict]).validate_python(values, strict=True) == values


def test_openai_takes_both_of_its_formats():
    from openai.types.chat import ChatCompletionFunctionToolParam
    from openai.types.responses import FunctionToolParam

    assert_fits(ChatCompletionFunctionToolParam, definitions("openai"))
    assert_fits(FunctionToolParam, definitions("openai-responses"))
    assert [{"type": "function", **tool["function"]} for tool in definitions("openai")] == definitions(
        "openai-responses"
    )


def test_strict_mode_requires_every_property_and_takes_null_for_each():
    for tool in definitions("openai-responses"):
        schema = tool["parameters"]
        Draft202012Validator.check_schema(schema)
        assert (tool["strict"], schema["additionalProperties"]) == (True, False)
        assert schema["required"] == list(schema["properties"])
        nulls = dict.fromkeys(schema["properties"])
        assert Draft202012Validator(schema).is_valid(nulls | {schema["required"][0]: "tide pools"})
        assert Draft202012Validator(schema).is_valid(nulls)
        assert Toolset(research=True).call(tool["name"], nulls).endswith(f": {schema['required'][0]} is required")


def test_anthropic_gets_only_keywords_that_it_accepts():
    import anthropic

    assert_fits(anthropic.types.ToolParam, definitions("anthropic"))
    for tool in definitions("anthropic"):
        # The SDK moves each keyword that the API lacks into the description.
        accepted = anthropic.transform_schema(tool["input_schema"])
        assert "description" not in accepted
        for name, schema in tool["input_schema"]["properties"].items():
            assert accepted["properties"][name]["description"] == schema["description"]


@pytest.mark.filterwarnings("error::UserWarning")
def test_gemini_gets_only_keywords_that_it_accepts():
    from google.genai import types

    declared = types.Tool(function_declarations=definitions("gemini")).function_declarations
    assert [function.name for function in declared] == NAMES
    assert declared[0].parameters.properties["max_results"].maximum == 10
    assert all(function.parameters.additional_properties is None for function in declared)


def test_changing_a_definition_does_not_change_the_next():
    definitions("mcp")[0]["inputSchema"]["properties"]["time_range"]["enum"].clear()
    assert definitions("mcp")[0]["inputSchema"]["properties"]["time_range"]["enum"] == ["day", "week", "month", "year"]


def test_an_unknown_format_names_the_known_ones():
    with pytest.raises(ValueError, match="openai, openai-responses, anthropic, gemini, mcp"):
        definitions("claude")


@pytest.mark.parametrize(("vendor", "path"), [("openai", "/v1"), ("anthropic", "")])
def test_the_documented_loop(vendor, path, server, fake_web, monkeypatch):
    monkeypatch.setenv(f"{vendor.upper()}_BASE_URL", server.url + path)
    monkeypatch.setenv(f"{vendor.upper()}_API_KEY", "none")
    fake_web.add_page("https://shore.example/", "<p>Pools refill twice a day.</p>")
    search = ("web_search", {"query": "tide pools", "max_results": None, "time_range": None})
    model = ScriptedModel(server, [search, ("web_fetch", {"url": "https://shore.example/"}), ("web_fetch", {})])

    answer = runpy.run_path(str(EXAMPLES / f"tool_loop_{vendor}.py"))["ask"]("scripted", "What are tide pools?")

    assert "[1] https://encyclopedia.example/tide-pools" in answer
    assert "Pools refill twice a day." in answer
    assert answer.endswith("web fetch failed: url is required")
    assert [request["tools"] for request in model.requests] == [Toolset().definitions(vendor)] * 2
    assert (model.requests[0].get("system") or model.requests[0]["messages"][0]["content"]) == Toolset().prompt
