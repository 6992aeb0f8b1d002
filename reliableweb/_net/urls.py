"""URLs are parsed once, here, and rebuilt: no two parsers get to disagree about the host."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote, urljoin

import idna

from reliableweb._errors import BlockedURL, InvalidURL

from .addresses import parse_address

MAX_URL_CHARS = 2048
DEFAULT_PORTS = {"http": 80, "https": 443}

_MAX_HOST_CHARS = 253
_PADDING = "\t\n\v\f\r \x85\xa0\u2028\u2029\u200b\u200e\u200f\u202f\u3000\ufeff"
_WRAPPERS = ("<>", '""', "''", "“”", "``")
_CONTROL = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
# In `example.org:8080/x` the colon starts a port.
_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):(?![0-9]+(?:[/?#]|$))", re.I | re.A)
_PARTS = re.compile(r"([^/?#]*)([^?#]*)(\?[^#]*)?(?:#(.*))?", re.S)
_AUTHORITY = re.compile(r"(\[[0-9a-fA-F:.]+\]|[^:\[\]]+)(?::([0-9]{0,5}))?")
_NAME = re.compile(r"(?:[a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}")
_NUMERIC_END = re.compile(r"(?:^|\.)(?:[0-9]+|0x[0-9a-f]*)$")
_NEEDS_ESCAPE = re.compile(r"[^A-Za-z0-9\-._~!$&'()*+,;=:@/?%]+|%(?![0-9A-Fa-f]{2})")
_NOT_ASCII = re.compile(r"[\x80-\xff]")


class Url(NamedTuple):
    """A URL in ASCII. `host` is a lower-case name or an address in its usual spelling, without brackets."""

    scheme: str
    host: str
    port: int
    path: str = "/"
    query: str = ""
    fragment: str = ""

    @property
    def authority(self) -> str:
        host = bracket(self.host)
        return host if self.port == DEFAULT_PORTS[self.scheme] else f"{host}:{self.port}"

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.authority}"

    @property
    def target(self) -> str:
        return f"{self.path}?{self.query}" if self.query else self.path

    def __str__(self) -> str:
        return f"{self.origin}{self.target}{'#' if self.fragment else ''}{self.fragment}"


def bracket(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def parse_url(text: str, max_chars: int = MAX_URL_CHARS) -> Url:
    """Read a URL as a person would paste it. Errors never repeat more of it than the host."""
    text = text.strip(_PADDING)
    if text[:1] + text[-1:] in _WRAPPERS:
        text = text[1:-1].strip(_PADDING)
    if not text:
        raise InvalidURL("the URL is empty")
    if len(text) > max_chars:
        raise InvalidURL(f"the URL is longer than {max_chars:,} characters")
    if _CONTROL.search(text):
        raise InvalidURL("the URL holds a line break or another control character")
    scheme, rest = _split_scheme(text)
    parts = _PARTS.fullmatch(rest)
    assert parts
    authority, path, query, fragment = parts.groups("")
    host, port = _split_authority(authority)
    if not scheme and port is None and host != "localhost" and not any(mark in authority for mark in ".:。"):
        raise InvalidURL("that is no URL: write it like https://example.org/page")
    scheme = scheme or ("http" if port == 80 else "https")
    path = _remove_dot_segments(_escape(path)) or "/"
    return Url(scheme, host, port or DEFAULT_PORTS[scheme], path, _escape(query[1:]), _escape(fragment))


def follow(base: Url, reference: str) -> Url:
    """Where a redirect leads. Like a browser, keep the fragment unless the redirect brings its own."""
    try:
        joined = urljoin(str(base._replace(fragment="")), reference.strip())
        url = parse_url(joined)
    except (ValueError, InvalidURL) as error:
        reason = error if isinstance(error, InvalidURL) else "it is malformed"
        raise InvalidURL(f"{base.host} redirects to a URL that cannot be fetched: {reason}") from None
    return url if url.fragment else url._replace(fragment=base.fragment)


def from_header(value: str) -> str:
    """Escape a header's raw bytes, which http.client has read as Latin-1, whatever their encoding."""
    return _NOT_ASCII.sub(lambda byte: f"%{ord(byte[0]):02X}", value)


@lru_cache(maxsize=1024)
def parse_host(text: str) -> str:
    """A host in the one spelling that is compared, resolved and sent."""
    host = unquote(text)
    try:
        # Encoding takes quadratic time, and a longer name is refused below.
        if not host.isascii() and len(host) <= _MAX_HOST_CHARS:
            labels = idna.uts46_remap(host, std3_rules=False).split(".")
            # Not `idna.encode`, which forbids the underscores and symbols that real hosts have.
            host = ".".join(
                label if label.isascii() else f"xn--{label.encode('punycode').decode()}" for label in labels
            )
    except UnicodeError:
        raise InvalidURL(f"{text[:80]!a} is no valid international host name") from None
    host = host.lower().removesuffix(".")
    if "%" not in host and (address := parse_address(host)):
        return str(address)
    if len(host) > _MAX_HOST_CHARS or not _NAME.fullmatch(host) or _NUMERIC_END.search(host):
        raise InvalidURL(f"{text[:80]!a} is no valid host name or address")
    return host


def _split_scheme(text: str) -> tuple[str, str]:
    found = _SCHEME.match(text)
    if not found:
        return "", text.removeprefix("//")
    scheme, rest = found[1].lower(), text[found.end() :]
    if scheme not in DEFAULT_PORTS:
        named = f", not {scheme[:20]}" if rest.startswith("/") else ""
        raise InvalidURL(f"only http and https URLs can be fetched{named}")
    if not rest.startswith("//"):
        raise InvalidURL(f"the URL needs two slashes after {scheme}:")
    return scheme, rest[2:]


def _split_authority(authority: str) -> tuple[str, int | None]:
    if "\\" in authority:
        raise InvalidURL("the URL's host holds a backslash, which parsers read in different ways")
    if "@" in authority:
        raise BlockedURL("the URL holds a user name or password, which is never sent")
    found = _AUTHORITY.fullmatch(authority)
    if not found:
        raise InvalidURL("the URL has no valid host and port")
    port = int(found[2]) if found[2] else None
    if port is not None and not 0 < port < 65536:
        raise InvalidURL(f"the URL's port, {port}, is out of range")
    return parse_host(found[1]), port


def _escape(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda run: quote(run[0], safe=""), text)


def _remove_dot_segments(path: str) -> str:
    if "/." not in path and "/%2" not in path:
        return path
    kept: list[str] = []
    for segment in path.split("/")[1:]:
        dots = segment.lower().replace("%2e", ".")
        if dots == "..":
            del kept[-1:]
        elif dots != ".":
            kept.append(segment)
    return "/".join(["", *kept, ""] if dots in (".", "..") else ["", *kept])
