"""Web tools for any language model: their definitions, a system prompt, and calls whose failures are text too."""

from ._toolset import ToolResult, Toolset

__all__ = ["ToolResult", "Toolset"]
