"""Tell a bot challenge or an empty client-rendered shell from a real page.

No single sign decides, since real pages load CAPTCHAs, name vendors and ask for JavaScript too. A wall is a page
that has little text of its own and several signs that agree.
"""

from __future__ import annotations

import re
from collections.abc import Mapping

from reliableweb._content.html.tree import UNCHOSEN, Content
from reliableweb._models import Document, Outcome

from . import signs
from .outline import PLENTY, Outline, Zone, outline_html, outline_markdown, size_of

_VERDICT_HEADERS = ("cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated")
_REFUSALS = frozenset([401, 403, 405, 406, 412, 418, 429, 503])
_CHALLENGE_POINTS = 3
_ONE_LINE = 100
_FEW_WORDS = 300
_FEW_LINKS = 12
_LONG_NOTICE = 400
_MAX_MARKUP = 200_000
# In UTF-8 bytes. With menus and footers gone any text counts: a shop has much of it, and little prose.
_RICH_CONTENT = 1500
# Less is enough where a large page itself calls it its content.
_MARKED_CONTENT, _FULL_SITE_BYTES = 500, 50_000

_TITLE_PARTS = re.compile(r" [|–—·-] |[|｜_]")
_CLAUSE_END = re.compile(r"[.!?:,;…] |[。！？，：]")
_QUOTED = re.compile(r"[\"“„«「‘][^\"“”„«»「」‘]{1,120}[\"“”»」]")


def announces_challenge(headers: Mapping[str, str]) -> bool:
    return any(headers.get(name, "").lower() in ("challenge", "captcha") for name in _VERDICT_HEADERS)


def judge_rendering(document: Document) -> Outcome:
    """Whether a reader's copy is the page (`OK`), or else what it is."""
    outcome = find_wall(document, None, 200) or (Outcome.OK if document.markdown else Outcome.EMPTY)
    return Outcome.TARGET_ERROR if outcome is Outcome.OK and is_error_page(document) else outcome


def is_error_page(document: Document) -> bool:
    """Whether a reader's copy, which may come without a status, is of a server's error page."""
    page = outline_markdown(document.markdown, document.title)
    if page is None or sum(map(size_of, page.lines[Zone.CONTENT])) > _LONG_NOTICE:
        return False
    headlines = page.lines[Zone.TITLE] + page.lines[Zone.CONTENT][:1]
    return any(signs.ERROR.fullmatch(part.strip(" .!")) for line in headlines for part in _TITLE_PARTS.split(line))


def find_wall(document: Document, html: bytes | None, status: int, content: Content = UNCHOSEN) -> Outcome | None:
    """`CHALLENGE`, `SHELL`, or None for a real page.

    `html` is UTF-8, or None for a reader's markdown.
    """
    if html is not None and not html.strip():
        return Outcome.SHELL if status == 200 else None
    if content.size >= _RICH_CONTENT:
        return None
    if content.is_marked and content.size >= _MARKED_CONTENT and len(html or b"") > _FULL_SITE_BYTES:
        return None
    page = outline_markdown(document.markdown, document.title)
    # Where there is markup, the markdown only spares rich pages a parse: extraction settings must not sway the verdict.
    if page is not None and html is not None:
        page = outline_html(html)
    if page is None:
        return None
    if _is_challenge(page, (html or b"")[:_MAX_MARKUP].decode(errors="replace").lower(), status):
        return Outcome.CHALLENGE
    return Outcome.SHELL if 200 <= status < 300 and _is_shell(page) else None


def _is_challenge(page: Outline, markup: str, status: int) -> bool:
    size = sum(map(size_of, page.lines[Zone.CONTENT]))
    if size >= PLENTY:
        return False
    if not size and _is_blank_check(page, markup, status):
        return True
    zones = [Zone.TITLE, Zone.CONTENT, Zone.NOSCRIPT, Zone.UNSEEN] + ([] if page.has_side_form else [Zone.FURNITURE])
    text = ". ".join(". ".join(page.lines[zone])[:PLENTY] for zone in zones)
    points = _headline_points(page)
    # A login or contact form makes the same demands, but under a headline of its own.
    if points or not page.has_form:
        points += _demand_points(text, size) + 2 * (page.has_captcha and size < _FEW_WORDS)
        points += 2 * bool(signs.INTERSTITIAL.search(markup))
    return points > 0 and points + _support(page, text, size, status) - _doubt(page, text) >= _CHALLENGE_POINTS


def _is_blank_check(page: Outline, markup: str, status: int) -> bool:
    """Whether a page without text is there only to run a test in the browser."""
    if not page.has_script or page.has_empty_mount or page.links > _FEW_LINKS:
        return False
    if status in _REFUSALS or signs.SENSOR.search(markup) or signs.INTERSTITIAL.search(markup):
        return True
    return "document.cookie" in markup and bool(signs.RELOAD.search(markup))


def _headline_points(page: Outline) -> int:
    for headline in page.lines[Zone.TITLE][:1] + page.headings[:2]:
        for part in _TITLE_PARTS.split(headline):
            if signs.HEADLINE.fullmatch(part.strip(" .!…。！")) or _is_demand(part):
                return 2
    return 0


def _is_demand(clause: str) -> bool:
    """Whether the clause makes a demand, rather than mentioning one on the way to something else."""
    demand = signs.DEMAND.search(clause)
    return demand is not None and len(demand[0]) >= 0.4 * len(clause)


def _demand_points(text: str, size: int) -> int:
    clauses = {clause for clause in _CLAUSE_END.split(_QUOTED.sub("", text)) if signs.DEMAND.search(clause)}
    if not any(map(_is_demand, clauses)):
        return min(len(clauses), 1)
    return 2 + (len(clauses) > 1 or size < _FEW_WORDS)


def _support(page: Outline, text: str, size: int, status: int) -> int:
    """Signs that add to a suspicion but raise none."""
    found = (
        status in _REFUSALS,
        page.has_noindex,
        page.has_captcha and not page.has_form,
        page.has_script and size < _ONE_LINE,
        signs.INCIDENT.search(text),
        signs.NEEDS_SCRIPTS.search(text) and not page.has_empty_mount,
    )
    return sum(map(bool, found))


def _doubt(page: Outline, text: str) -> int:
    """Signs of a page that has a purpose of its own, above all of one that writes about bot checks."""
    title = " ".join(page.lines[Zone.TITLE][:1] or page.headings[:1])
    is_on_the_topic = signs.TOPIC.search(title) and not page.has_captcha and not _headline_points(page)
    doubt = page.has_article + page.has_form + (page.links > _FEW_LINKS)
    doubt += 2 * bool(is_on_the_topic or signs.EXPLANATION.search(text))
    return doubt + 4 * bool(signs.EXPLAINING_TITLE.search(title))


def _is_notice(line: str) -> bool:
    return (
        len(line) < _LONG_NOTICE
        and bool(signs.NEEDS_SCRIPTS.search(line))
        and not signs.NO_NEED_OF_SCRIPTS.search(line)
    )


def _is_shell(page: Outline) -> bool:
    """The more signs of an application there are, the more stray text a shell may have."""
    if _has_content_in_reserve(page):
        return False
    content = page.lines[Zone.CONTENT]
    notices = set(filter(_is_notice, content + page.lines[Zone.NOSCRIPT]))
    placeholders = set(filter(signs.PLACEHOLDER.fullmatch, content))
    own = [line for line in content if line not in notices and line not in placeholders]
    size = sum(map(size_of, own))
    asks_for_scripts = bool(notices) and (page.has_script or page.has_empty_mount or not own)
    evidence = page.has_empty_mount + page.has_empty_main + asks_for_scripts + (bool(placeholders) or page.has_spinner)
    if evidence > 1:
        return size < _FEW_WORDS
    if evidence:
        is_headed = not page.has_empty_mount and not set(own).isdisjoint(page.headings)
        return size < _FEW_WORDS // 2 and not (page.has_form or is_headed or any(map(signs.SENTENCE_END.search, own)))
    is_blank_or_framed = not page.lines[Zone.FURNITURE] or (page.has_footer and page.links > _FEW_LINKS)
    return is_blank_or_framed and not (own or page.has_media or page.has_form)


def _has_content_in_reserve(page: Outline) -> bool:
    """Whether the text is all there, in `noscript` as some forums serve it, or waiting to be unveiled."""
    # Beside an application, a few paragraphs in `noscript` are only its summary.
    least_fallback = 1200 if page.has_empty_mount else 500
    veiled = sum(size_of(line) for line in page.lines[Zone.UNSEEN] if not line.startswith(("{", "[")))
    return veiled >= PLENTY or sum(map(size_of, page.lines[Zone.NOSCRIPT])) >= least_fallback
