"""DuckDuckGo's HTML results page. A last resort: it is no API, and it blocks addresses that ask often."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import parse_qs, urlsplit

from reliableweb._core.dates import parse_date
from reliableweb._core.process import import_lock
from reliableweb._models import Outcome
from reliableweb._providers.base import Engine, Failure, Hit, Query, Reply, Request
from reliableweb._providers.query_helpers import with_site_operators, without_commands

if TYPE_CHECKING:
    from bs4 import BeautifulSoup, Tag

_BLOCK_SECONDS = 3600
# The first code of a country, or of a language, is the one used when only that is given.
_LOCALES = (
    "us-en uk-en de-de fr-fr es-es br-pt ru-ru cn-zh jp-jp kr-kr it-it nl-nl pl-pl se-sv no-no dk-da fi-fi tr-tr "
    "xa-ar ar-es at-de au-en be-nl be-fr bg-bg ca-en ca-fr ch-de ch-fr cl-es co-es ct-ca cz-cs ee-et es-ca gr-el "
    "hk-tzh hr-hr hu-hu id-en ie-en il-en in-en is-is lt-lt lv-lv mx-es my-en nz-en pe-es ph-en pk-en pt-pt ro-ro "
    "sg-en sk-sk sl-sl th-en tw-tzh ua-uk us-es vn-en za-en"
)
_COUNTRY_SPELLINGS = {"gb": "uk", "sa": "xa", "si": "sl"}
_LANGUAGE_SPELLINGS = {"ja": "jp", "ko": "kr", "nb": "no"}


@cache
def _soup_class() -> type[BeautifulSoup]:
    with import_lock:
        from bs4 import BeautifulSoup
    return BeautifulSoup


def _soup(reply: Reply) -> BeautifulSoup:
    return _soup_class()(reply.text, "lxml")


def _locale(query: Query) -> str:
    country = (query.region or (query.language or "").partition("-")[2]).lower()
    language = query.primary_language or ""
    country, language = _COUNTRY_SPELLINGS.get(country, country), _LANGUAGE_SPELLINGS.get(language, language)
    of_country = [code for code in _LOCALES.split() if code[:2] == country]
    of_language = [code for code in of_country or _LOCALES.split() if code[3:] == language]
    return (of_language or of_country or ["wt-wt"])[0]


def _read_result(result: Tag) -> Hit | None:
    link = result.find("a", class_="result__a")
    if link is None:
        return None
    url = str(link.get("href", ""))
    if url.removeprefix("https:").startswith(("//duckduckgo.com/l/", "/l/")):
        url = parse_qs(urlsplit(url).query).get("uddg", [""])[0]
    if "duckduckgo.com/y.js" in url[:40]:  # an advertisement
        return None
    snippet, date = result.find(class_="result__snippet"), result.select_one(".result__extras__url span:not([class])")
    return Hit(url, link.get_text(), snippet.get_text() if snippet else "", parse_date(date and date.get_text()))


class DuckDuckGo(Engine):
    name = "duckduckgo"
    last_resort = filters_time = filters_domains = True

    def request(self, query: Query) -> Request:
        form = {
            "q": with_site_operators(without_commands(query.text, "!\\"), query, 499),
            "b": "",
            "kl": _locale(query),
            "df": query.time_range and query.time_range[0],
        }
        headers = {"Accept": "text/html", "Referer": "https://html.duckduckgo.com/", "Accept-Language": query.language}
        return Request("POST", "https://html.duckduckgo.com/html/", form=form, headers=headers)

    def explain(self, reply: Reply) -> Failure:
        if reply.status in (202, 403, 429) or _soup(reply).find("form", id="challenge-form"):
            stated = "Retry-After" in reply.headers
            return Failure(Outcome.CHALLENGE, "it asks for a bot check", None if stated else _BLOCK_SECONDS)
        return super().explain(reply)

    def parse(self, reply: Reply) -> list[Hit]:
        page = _soup(reply)
        if page.find("form", id="challenge-form"):
            raise self.explain(reply)
        results = page.select("div.web-result:not(.result--ad)")
        hits = [hit for result in results if (hit := _read_result(result))]
        if not hits and not page.select_one(".result--no-result, .no-results, .no-results__message"):
            raise ValueError("neither results nor the mark for none")
        return hits
