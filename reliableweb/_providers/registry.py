"""The built-in engines and readers, by name."""

from __future__ import annotations

from reliableweb._settings.settings import KnownProviders

from .base import Engine, Provider, Reader
from .services.anysearch import AnySearch
from .services.brave import Brave
from .services.duckduckgo import DuckDuckGo
from .services.exa import Exa, ExaReader
from .services.firecrawl import Firecrawl, FirecrawlReader
from .services.jina import JinaReader
from .services.keenable import Keenable, KeenableReader
from .services.parallel import Parallel
from .services.tavily import Tavily
from .services.wikipedia import Wikipedia

# In the default order of authority. SearXNG is not here because it is built from `searxng_url`.
ENGINES: dict[str, type[Engine]] = {
    engine.name: engine
    for engine in (Exa, Parallel, Brave, Tavily, Keenable, AnySearch, Firecrawl, DuckDuckGo, Wikipedia)
}
READERS: dict[str, type[Reader]] = {
    reader.name: reader for reader in (JinaReader, ExaReader, FirecrawlReader, KeenableReader)
}
ENGINE_NAMES = (*ENGINES, "searxng")
READER_NAMES = ("direct", *READERS)

_PROVIDERS: list[type[Provider]] = [*ENGINES.values(), *READERS.values()]
KEY_VARIABLES = {provider.name: provider.key_variables for provider in _PROVIDERS if provider.key_variables}
KNOWN_PROVIDERS = KnownProviders(ENGINE_NAMES, READER_NAMES, tuple(KEY_VARIABLES), Engine)
