"""Free, reliable web search and page fetching for language-model features in synchronous Python."""

from __future__ import annotations

from importlib import import_module as _import_module

from ._process import loading as _loading
from ._version import VERSION as __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._client import Client
    from ._content.document import extract
    from ._default import (
        configure,
        default_client,
        fetch,
        fetch_many,
        research,
        safe_session,
        search,
        search_many,
        status,
    )
    from ._errors import (
        Aborted,
        BlockedURL,
        FetchTimeout,
        InvalidArgument,
        InvalidURL,
        ProviderError,
        TooLarge,
        TooManyRedirects,
        UnsupportedContentType,
        WebError,
    )
    from ._models import Attempt, Document, Outcome, Page, ProviderStatus, Research, Result, SearchResults, Source
    from ._net.addresses import is_public_address
    from ._providers.base import Engine, Failure, Hit, Query, Reply, Request
    from ._state.store import Store

__all__ = [
    "Aborted",
    "Attempt",
    "BlockedURL",
    "Client",
    "Document",
    "Engine",
    "Failure",
    "FetchTimeout",
    "Hit",
    "InvalidArgument",
    "InvalidURL",
    "Outcome",
    "Page",
    "ProviderError",
    "ProviderStatus",
    "Query",
    "Reply",
    "Request",
    "Research",
    "Result",
    "SearchResults",
    "Source",
    "Store",
    "TooLarge",
    "TooManyRedirects",
    "UnsupportedContentType",
    "WebError",
    "__version__",
    "configure",
    "default_client",
    "extract",
    "fetch",
    "fetch_many",
    "is_public_address",
    "research",
    "safe_session",
    "search",
    "search_many",
    "status",
]

# Names load on first use: importing stays quick, and gevent can still patch `ssl` and `threading` afterwards.
_HOMES = {
    "_client": "Client",
    "_content.document": "extract",
    "_default": "configure default_client fetch fetch_many research safe_session search search_many status",
    "_errors": "Aborted BlockedURL FetchTimeout InvalidArgument InvalidURL ProviderError TooLarge TooManyRedirects"
    " UnsupportedContentType WebError",
    "_models": "Attempt Document Outcome Page ProviderStatus Research Result SearchResults Source",
    "_net.addresses": "is_public_address",
    "_providers.base": "Engine Failure Hit Query Reply Request",
    "_state.store": "Store",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names.split():
                with _loading:
                    globals()[name] = value = getattr(_import_module(f"{__name__}.{module}"), name)
                return value
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
