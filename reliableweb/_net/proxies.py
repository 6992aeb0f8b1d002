"""Which proxy a request goes through."""

from __future__ import annotations

import base64
import urllib.request
from dataclasses import dataclass, field
from urllib.parse import unquote_to_bytes

from requests.utils import should_bypass_proxies

from reliableweb._errors import InvalidArgument, WebError

from .urls import Url, parse_url


@dataclass(frozen=True)
class Endpoint:
    """A URL that the operator chose, and the login that was written into it, as a header's value."""

    url: Url
    authorization: str | None = field(default=None, repr=False)


def parse_endpoint(text: str) -> Endpoint:
    """Read `[http[s]://][user:password@]host[:port][/path]`. Raises ValueError, which never repeats the login."""
    scheme, _, rest = text.strip().partition("://") if "://" in text else ("http", "", text.strip())
    login, _, place = rest.rpartition("@")
    try:
        url = parse_url(f"{scheme}://{place}")
    except WebError:
        raise ValueError("it must be an http or https URL such as http://host:8080") from None
    pair = unquote_to_bytes(login if ":" in login else f"{login}:")
    return Endpoint(url, f"Basic {base64.b64encode(pair).decode()}" if login else None)


class Proxies:
    """The `proxy` setting for everything, or else the usual variables with their exceptions."""

    def __init__(self, chosen: Endpoint | None = None, *, use_environment: bool = True) -> None:
        self._chosen = chosen
        self._environment = urllib.request.getproxies() if use_environment and not chosen else {}

    def __str__(self) -> str:
        return repr((self._chosen, sorted(self._environment.items())))

    def pick(self, url: Url) -> Endpoint | None:
        scheme = url.scheme if url.scheme in self._environment else "all"
        # Given a list of exceptions, requests would write it into os.environ for a moment, which threads trip over.
        if scheme not in self._environment or should_bypass_proxies(url.origin, None):
            return self._chosen
        try:
            return parse_endpoint(self._environment[scheme])
        except ValueError as error:
            raise InvalidArgument(f"the proxy in {scheme.upper()}_PROXY cannot be used: {error}") from None
