"""One file a service, and the registry of them all."""

from __future__ import annotations

from .anysearch import AnySearch
from .base import Engine, Reader
from .brave import Brave
from .duckduckgo import DuckDuckGo
from .exa import Exa, ExaReader
from .firecrawl import Firecrawl, FirecrawlReader
from .jina import JinaReader
from .keenable import Keenable, KeenableReader
from .parallel import Parallel
from .tavily import Tavily
from .wikipedia import Wikipedia

# In the default order of authority. SearXNG is not here because it is built from `searxng_url`.
ENGINES: dict[str, type[Engine]] = {
    engine.name: engine
    for engine in (Exa, Parallel, Brave, Tavily, Keenable, AnySearch, Firecrawl, DuckDuckGo, Wikipedia)
}
READERS: dict[str, type[Reader]] = {
    reader.name: reader for reader in (JinaReader, ExaReader, FirecrawlReader, KeenableReader)
}
