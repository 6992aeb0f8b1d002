"""A tool's definition as each vendor's API takes it."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any

from ._catalog import Parameter, Tool

Json = dict[str, Any]

_BOUND_KEYWORDS = {
    "string": ("minLength", "maxLength"),
    "integer": ("minimum", "maximum"),
    "array": ("minItems", "maxItems"),
}


def _property(parameter: Parameter, bounded: Collection[str]) -> Json:
    schema: Json = {"type": parameter.type, "description": parameter.description}
    if parameter.choices:
        schema["enum"] = list(parameter.choices)
    if parameter.type == "array":
        schema["items"] = {"type": "string"}
    if parameter.type in bounded:
        bounds = zip(_BOUND_KEYWORDS[parameter.type], (parameter.least, parameter.most), strict=True)
        schema |= {keyword: bound for keyword, bound in bounds if bound is not None}
    return schema


def _schema(tool: Tool, bounded: Collection[str] = tuple(_BOUND_KEYWORDS)) -> Json:
    """`bounded` names the types whose bounds the format has keywords for."""
    return {
        "type": "object",
        "properties": {parameter.name: _property(parameter, bounded) for parameter in tool.parameters},
        "required": [parameter.name for parameter in tool.parameters if parameter.required],
    }


def _closed(schema: Json) -> Json:
    return schema | {"additionalProperties": False}


def _strict_function(tool: Tool) -> Json:
    """OpenAI's strict mode requires every property, so null stands for one that is left out."""
    schema = _closed(_schema(tool, ("integer", "array")))
    for entry in schema["properties"].values():
        entry["type"] = [entry["type"], "null"]
        if "enum" in entry:
            entry["enum"].append(None)
    return _named(tool, parameters=schema | {"required": list(schema["properties"])}, strict=True)


def _named(tool: Tool, **fields: Any) -> Json:
    return {"name": tool.name, "description": tool.description, **fields}


FORMATS: dict[str, Callable[[Tool], Json]] = {
    "openai": lambda tool: {"type": "function", "function": _strict_function(tool)},
    "openai-responses": lambda tool: {"type": "function", **_strict_function(tool)},
    "anthropic": lambda tool: _named(tool, input_schema=_closed(_schema(tool, bounded=()))),
    "gemini": lambda tool: _named(tool, parameters=_schema(tool)),
    "mcp": lambda tool: _named(
        tool, inputSchema=_closed(_schema(tool)), annotations={"readOnlyHint": True, "openWorldHint": True}
    ),
}
