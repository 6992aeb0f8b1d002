"""`reliableweb fetch`."""

from __future__ import annotations

import os
import re
import shlex
import sys
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

import click

from reliableweb._errors import InvalidArgument, WebError

from .pages import PagePrinter, output_option, page_options, save_outcome, shape_of, show_counts
from .support import errors_as_json, json_option, open_client, with_progress

if TYPE_CHECKING:
    from reliableweb._client.client import Client
    from reliableweb._models import Page

_PATH = re.compile(r"\.{0,2}/(?!/)|~/|[A-Za-z]:\\")


@click.command()
@click.argument("urls", nargs=-1)
@page_options
@click.option("--fresh", is_flag=True, help="Do not use a cached copy.")
@click.option("--public", is_flag=True, help="Let hosted readers see URLs that look like secrets.")
@output_option
@json_option
@click.pass_context
def fetch_command(
    context: click.Context,
    /,
    urls: tuple[str, ...],
    whole_page: bool,
    readers: tuple[str, ...],
    output: str | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Print pages as markdown.

    Without URLS, or with -, reads one URL a line from standard input. Several pages are fetched side by side and
    printed as they finish; with --json, one object a line. With -o they are written to a folder.
    """
    if not urls and sys.stdin.isatty():
        raise click.UsageError("Give a URL, or pipe URLs in.")
    for url in urls:
        _refuse_local_file(url)
    arguments = given | {"main_content": not whole_page, "readers": ",".join(readers) or None}
    if output:
        failed = _fetch_into_folder(urls or ("-",), arguments, output, as_json)
    else:
        failed = _print_pages(urls or ("-",), arguments, as_json)
    context.exit(1 if failed else 0)


def _refuse_local_file(argument: str) -> None:
    path = argument
    if argument.lower().startswith("file:"):
        path = unquote(urlsplit(argument).path)
    elif not os.path.isfile(argument) and not _PATH.match(argument):
        return
    if path.lower().endswith(".txt"):
        advice = f"To fetch the URLs that it lists, type: reliableweb fetch < {shlex.quote(path)}"
    else:
        advice = f"To convert it, type: reliableweb extract {shlex.quote(path)}"
    raise click.UsageError(f"That is a local file, not a URL. {advice}")


def _print_pages(urls: tuple[str, ...], arguments: dict[str, Any], as_json: bool) -> int:
    printer = PagePrinter(as_json=as_json, alone=_count(urls) == 1)
    with errors_as_json(as_json):
        for url, outcome in with_progress(_fetch(open_client(), urls, arguments), _count(urls), "Fetching"):
            printer.show(url, outcome)
    return printer.failed


def _fetch_into_folder(urls: tuple[str, ...], arguments: dict[str, Any], output: str, as_json: bool) -> int:
    from .folder.files import open_folder

    client = open_client()
    with open_folder(output, shape_of(client, arguments)) as folder:
        with errors_as_json(as_json):
            pages = _fetch(client, urls, arguments, folder.manifest)
            for url, outcome in with_progress(pages, _count(urls), "Fetching"):
                save_outcome(folder, url, outcome)
        show_counts(folder.summary(), as_json)
    return folder.counts["failed"]


def _fetch(
    client: Client, urls: tuple[str, ...], arguments: dict[str, Any], previous: Mapping[str, Page] | None = None
) -> Iterator[tuple[str, Page | WebError]]:
    """One URL is no batch: it needs no worker process, and may turn to the readers when its host asks for a rest."""
    if _count(urls) != 1:
        return client.fetch_many(_expand(urls), previous=previous, **arguments)
    return _fetch_one(client, urls[0], arguments, previous)


def _fetch_one(
    client: Client, url: str, arguments: dict[str, Any], previous: Mapping[str, Page] | None
) -> Iterator[tuple[str, Page | WebError]]:
    earlier = previous.get(url) if previous else None
    outcome: Page | WebError
    try:
        outcome = client.fetch(url, previous=earlier, **arguments)
    except InvalidArgument:
        raise
    except WebError as error:
        outcome = error
    yield url, outcome


def _count(urls: tuple[str, ...]) -> int | None:
    if "-" in urls:
        return None
    return len(urls)


def _expand(urls: tuple[str, ...]) -> Iterator[str]:
    """The URLs, with those of standard input in place of `-`."""
    found_any = False
    for argument in urls:
        for url in _lines_of_stdin() if argument == "-" else [argument]:
            found_any = True
            yield url
    if not found_any:
        raise click.UsageError("Standard input held no URL.")


def _lines_of_stdin() -> Iterator[str]:
    for line in click.open_file("-", encoding="utf-8-sig", errors="replace"):
        url = line.strip()
        if url and not url.startswith("#"):
            yield url
