"""`reliableweb search` and `reliableweb research`."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from .support import budget_option, errors_as_json, json_option, open_client, show, show_json, working

if TYPE_CHECKING:
    from reliableweb._client.client import Client
    from reliableweb._models import Attempt

F = TypeVar("F", bound=Callable[..., None])

_SNIPPET_CHARS = 300


def _search_options(command: F) -> F:
    for option in reversed(
        (
            click.argument("query", nargs=-1, required=True),
            click.option("--time-range", type=click.Choice(["day", "week", "month", "year"], case_sensitive=False)),
            click.option("--include-domain", "include_domains", multiple=True, help="Only this site. Repeatable."),
            click.option("--exclude-domain", "exclude_domains", multiple=True, help="Not this site. Repeatable."),
            click.option("--language", help="Such as en or zh-CN."),
            click.option("--region", help="Such as US or DE."),
            click.option("--engine", "engines", multiple=True, help="Ask only this engine. Repeatable."),
            budget_option,
            json_option,
        )
    ):
        command = option(command)
    return command


def _client_with(engines: tuple[str, ...]) -> Client:
    from reliableweb._providers.registry import ENGINE_NAMES
    from reliableweb._settings.values import entries, name_among

    try:
        names = [name_among(ENGINE_NAMES)(name) for name in entries(",".join(engines))]
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--engine") from None
    return open_client(engines=names or None)


def _keywords(options: dict[str, Any]) -> dict[str, Any]:
    return options | {name: ",".join(options[name]) for name in ("include_domains", "exclude_domains")}


def _wrapped(text: str) -> str:
    import shutil

    width = min(shutil.get_terminal_size().columns, 100)
    return textwrap.fill(text, max(width, 20), initial_indent="   ", subsequent_indent="   ")


def _show_nothing(query: str, attempts: Iterable[Attempt]) -> None:
    from reliableweb._providers.calls import explain

    show(f'No results for "{query}".')
    if reasons := explain(attempt for attempt in attempts if attempt.detail):
        show(reasons, dim=True)


@click.command()
@click.option("-n", "--max-results", default=8, show_default=True, help="How many results to show.")
@_search_options
def search_command(query: tuple[str, ...], engines: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Search the web with several engines at once."""
    client = _client_with(engines)
    with errors_as_json(as_json), working("Searching"):
        found = client.search(" ".join(query), **_keywords(options))
    if as_json:
        show_json(found.to_dict())
        return
    for number, result in enumerate(found, 1):
        show(f"{number}. {result.title or result.url}", bold=True)
        show(f"   {result.url}", fg="cyan")
        if snippet := result.snippet:
            show(_wrapped(snippet if len(snippet) <= _SNIPPET_CHARS else f"{snippet[:_SNIPPET_CHARS]}…"))
        date = f"{result.published:%Y-%m-%d}, " if result.published else ""
        show(f"   {date}found by {', '.join(result.engines)}", dim=True)
        show()
    if not found:
        _show_nothing(found.query, found.attempts)


@click.command()
@click.option("--max-pages", default=5, show_default=True, help="How many pages to read.")
@click.option("--max-chars", default=8000, show_default=True, help="How much text to return.")
@_search_options
def research_command(query: tuple[str, ...], engines: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Search, read the top pages, and show the best passages."""
    client = _client_with(engines)
    with errors_as_json(as_json), working("Searching and reading"):
        brief = client.research(" ".join(query), **_keywords(options))
    if as_json:
        show_json(brief.to_dict())
        return
    for number, source in enumerate(brief.sources, 1):
        show(f"{number}. {source.title or source.url}", bold=True)
        show(f"   {source.url}\n", fg="cyan")
        for passage in source.passages:
            show(f"{passage}\n")
    if not brief.sources:
        _show_nothing(brief.query, brief.attempts)
