"""A client's settings, from keywords, a configuration dict and the environment."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from . import _setting_values as values
from ._models import Attempt
from ._net.addresses import Block
from ._net.domains import Site, parse_site
from ._net.proxies import Endpoint
from ._providers import ENGINES, READERS
from ._providers.base import Engine

PREFIX = "RELIABLEWEB_"
ENGINE_NAMES = (*ENGINES, "searxng")
READER_NAMES = ("direct", *READERS)
# A mistake in one of these fails the calls that it governs: falling back would widen who is reached.
_FAIL_CLOSED = ("disabled_engines", "blocked_domains", "proxy")
_CONVENTIONAL_VARIABLES = {"searxng_url": ("SEARXNG_URL", "SEARXNG_BASE_URL")}


def name_among(known: tuple[str, ...]) -> Callable[[Any], str]:
    def read(value: Any) -> str:
        if not isinstance(value, str):
            raise ValueError(f"an entry must be a name, not {type(value).__name__}")
        if (name := value.strip().lower()) not in known:
            raise ValueError(f"{name[:20]!a} is not one of {', '.join(known)}")
        return name

    return read


def _engine(value: Any) -> str | Engine:
    if isinstance(value, Engine) and isinstance(getattr(value, "name", None), str):
        return value
    if not isinstance(value, str):
        raise ValueError("an entry must be a name, or an instance of reliableweb.Engine that has one")
    return name_among(ENGINE_NAMES)(value)


def _blocked_site(value: Any) -> Site:
    return parse_site(value).without_www()


def _one(default: Any, read: Callable[[Any], Any], *, secret: bool = False) -> Any:
    return field(default=default, repr=not secret, metadata={"read": read})


def _many(default: Any, read: Callable[[Any], Any]) -> Any:
    return field(default=default, metadata={"read": read, "many": True})


@dataclass(frozen=True)
class Settings:
    """See docs/settings.rst. None in `engines` and `allowed_domains` means that no list was given."""

    engines: tuple[str | Engine, ...] | None = _many(None, _engine)
    disabled_engines: tuple[str, ...] = _many((), name_among(ENGINE_NAMES))
    search_fanout: int = _one(3, values.whole_number(1))
    search_budget: float = _one(25.0, values.seconds)
    search_timeout: float = _one(12.0, values.seconds)
    search_cache_ttl: float = _one(300.0, values.lifetime)
    fetch_cache_ttl: float = _one(300.0, values.lifetime)
    cache_size: int = _one(256, values.whole_number(0))
    api_keys: Mapping[str, str] | None = _one(None, values.api_keys, secret=True)
    require_keys: bool = _one(False, values.flag)
    searxng_url: Endpoint | None = _one(None, values.endpoint)
    parallel_mcp_url: Endpoint | None = _one(None, values.endpoint)
    contact: str | None = _one(None, values.header_text)
    on_attempt: Callable[[Attempt], object] | None = _one(None, values.function)
    readers: tuple[str, ...] = _many(("direct", "jina", "exa", "firecrawl"), name_among(READER_NAMES))
    fetch_budget: float = _one(25.0, values.seconds)
    fetch_timeout: float = _one(20.0, values.seconds)
    fetch_max_redirects: int = _one(5, values.whole_number(0))
    fetch_max_bytes: int = _one(4_000_000, values.whole_number(1))
    fetch_max_pdf_bytes: int = _one(20_000_000, values.whole_number(1))
    max_content_chars: int = _one(200_000, values.whole_number(1))
    max_html_chars: int = _one(200_000, values.whole_number(0))
    include_links: bool = _one(False, values.flag)
    respect_robots: bool = _one(False, values.flag)
    allow_private_network: bool = _one(False, values.flag)
    allow_networks: tuple[Block, ...] = _many((), values.network)
    allowed_domains: tuple[Site, ...] | None = _many(None, parse_site)
    blocked_domains: tuple[Site, ...] = _many((), _blocked_site)
    proxy: Endpoint | None = _one(None, values.endpoint)
    trust_proxy: bool = _one(False, values.flag)
    fake_ip_dns: bool = _one(False, values.flag)
    ca_bundle: str | None = _one(None, values.path)
    user_agent: str | None = _one(None, values.header_text)
    state: Any = _one("memory://", values.store, secret=True)


_FIELDS = {setting.name: setting.metadata for setting in fields(Settings)}
NAMES = tuple(_FIELDS)


@dataclass(frozen=True)
class Problem:
    """A mistake in the settings. A fatal one fails the calls that the setting governs."""

    setting: str
    message: str
    fatal: bool = False


def split_config(config: Mapping[Any, Any]) -> tuple[dict[str, Any], list[Problem]]:
    """The known entries of a configuration dict, in any letter case, and a problem for each other one."""
    known, problems = {}, []
    for name, value in config.items():
        if (lower := str(name).lower()) in _FIELDS:
            known[lower] = value
        else:
            problems.append(_unknown(str(name), lower))
    return known, problems


def read_settings(keywords: Mapping[str, Any]) -> tuple[Settings, list[Problem]]:
    """Keywords win over the environment. None, and an empty variable, mean that nothing was given."""
    for name in keywords.keys() - _FIELDS.keys():
        raise TypeError(f"Client got an unknown setting {name!r}{values.did_you_mean(name, NAMES)}")
    given, problems = _from_environment()
    given |= {name: value for name, value in keywords.items() if value is not None}
    read: dict[str, Any] = {}
    for name, value in sorted(given.items(), key=lambda entry: NAMES.index(entry[0])):
        # Blank text counts as not given. But an empty allow list, however it is spelled, allows nothing.
        if isinstance(value, str) and not value.strip() and name != "allowed_domains":
            continue
        mistakes = (_read_list if _FIELDS[name].get("many") else _read_value)(name, value, read)
        if mistakes:
            problems.append(_problem(name, mistakes))
    if mistakes := values.unknown_services(read.get("api_keys", {})):
        problems.append(Problem("api_keys", f"The setting api_keys is wrong: {'; '.join(mistakes)}"))
    if "searxng" in read.get("engines", ()) and "searxng_url" not in read:
        problems.append(_problem("engines", ["searxng needs searxng_url"]))
    return Settings(**read), problems


def _from_environment() -> tuple[dict[str, Any], list[Problem]]:
    given: dict[str, Any] = {
        name: value
        for name, variables in _CONVENTIONAL_VARIABLES.items()
        for variable in reversed(variables)
        if (value := os.environ.get(variable))
    }
    problems = []
    for variable in os.environ:
        if variable.upper().startswith(PREFIX):
            if (name := variable[len(PREFIX) :].lower()) not in _FIELDS:
                problems.append(_unknown(variable, name))
            elif value := os.environ[variable].strip():
                # Docker's env files pass quotes on.
                given[name] = value[1:-1] if value[0] == value[-1] and value[0] in "\"'" else value
    return given, problems


def _read_value(name: str, value: Any, read: dict[str, Any]) -> list[str]:
    try:
        read[name] = _FIELDS[name]["read"](value)
    except ValueError as error:
        return [str(error)]
    return []


def _read_list(name: str, value: Any, read: dict[str, Any]) -> list[str]:
    good, mistakes, read_entry = [], [], _FIELDS[name]["read"]
    if name == "disabled_engines":
        own = (engine.name.lower() for engine in read.get("engines", ()) if isinstance(engine, Engine))
        read_entry = name_among((*ENGINE_NAMES, *own))
    for entry in values.entries(value):
        try:
            good.append(read_entry(entry))
        except ValueError as error:
            mistakes.append(str(error))
    read[name] = tuple(good)
    return mistakes


def _problem(name: str, mistakes: list[str]) -> Problem:
    if name in _FAIL_CLOSED:
        effect = "The calls that it governs fail"
    else:
        effect = "What is wrong is left out" if _FIELDS[name].get("many") else "Its default is used"
    return Problem(name, f"The setting {name} is wrong: {'; '.join(mistakes[:3])}. {effect}.", name in _FAIL_CLOSED)


def _unknown(written: str, name: str) -> Problem:
    nearest = values.did_you_mean(name, NAMES)
    if written.upper().startswith(PREFIX) and nearest:
        meant = nearest.split()[-1].rstrip("?")
        nearest = f"; did you mean {PREFIX}{meant.upper()} ({meant})?"
    return Problem(written, f"{written} is no setting and is ignored{nearest or '.'}")
