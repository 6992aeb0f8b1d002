"""Web tools for any language model: their definitions, a system prompt, and calls whose failures are text too."""

from ._tool import ToolResult
from ._toolset import Toolset

__all__ = ["ToolResult", "Toolset"]
