"""`reliableweb fetch`."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from reliableweb._errors import WebError

from .support import (
    budget_option,
    complain,
    describe,
    errors_as_json,
    json_option,
    open_client,
    show,
    show_json,
    with_progress,
)

if TYPE_CHECKING:
    from reliableweb._models import Page


def _lines_of_stdin() -> Iterator[str]:
    for line in click.open_file("-", encoding="utf-8-sig", errors="replace"):
        if (url := line.strip()) and not url.startswith("#"):
            yield url


def _expand(arguments: tuple[str, ...]) -> Iterator[str]:
    for argument in arguments:
        yield from _lines_of_stdin() if argument == "-" else [argument]


def _trouble(outcome: Page | WebError) -> str | None:
    if isinstance(outcome, WebError):
        return describe(outcome)
    if outcome.ok:
        return None
    from reliableweb._providers.calls import explain

    return f"no readable page: {explain(outcome.attempts)}. Add --json to see what was sent."


@click.command()
@click.argument("urls", nargs=-1)
@click.option("--links/--no-links", "include_links", default=None, help="Keep links in the markdown.")
@click.option("--whole-page", is_flag=True, help="Keep menus, footers and the like.")
@click.option("--reader", "readers", multiple=True, help="Use only this route, such as direct or jina. Repeatable.")
@budget_option
@json_option
@click.pass_context
def fetch_command(
    context: click.Context,
    urls: tuple[str, ...],
    include_links: bool | None,
    whole_page: bool,
    readers: tuple[str, ...],
    budget: float | None,
    as_json: bool,
) -> None:
    """Print pages as markdown.

    Without URLS, or with -, reads one URL a line from standard input. Several pages are fetched side by side and
    printed as they finish; with --json, one object a line.
    """
    if not urls and sys.stdin.isatty():
        raise click.UsageError("Give a URL, or pipe URLs in.")
    urls = urls or ("-",)
    total = None if "-" in urls else len(urls)
    with errors_as_json(as_json):
        pages = open_client().fetch_many(
            _expand(urls),
            main_content=not whole_page,
            include_links=include_links,
            readers=",".join(readers) or None,
            budget=budget,
        )
    fetched = failed = 0
    for url, outcome in with_progress(pages, total, "Fetching"):
        fetched += 1
        if as_json:
            fields = {"error": outcome.to_dict()} if isinstance(outcome, WebError) else outcome.to_dict()
            show_json({"requested": url, **fields})
        if trouble := _trouble(outcome):
            failed += 1
            complain(trouble if total == 1 else f"{url[:200]}: {trouble}")
        elif not as_json and not isinstance(outcome, WebError):
            _show_page(url, outcome, alone=total == 1)
    if not fetched:
        raise click.UsageError("Standard input held no URL.")
    context.exit(1 if failed else 0)


def _show_page(url: str, page: Page, *, alone: bool) -> None:
    if not alone:
        show(f"==> {url} <==", bold=True)
    if page.title and not page.markdown.startswith("# "):
        show(f"# {page.title}\n")
    show(page.markdown if alone else f"{page.markdown}\n")
    if page.truncated:
        complain(f"warning: {'the page' if alone else url[:200]} was cut short; see the limits among the settings.")
