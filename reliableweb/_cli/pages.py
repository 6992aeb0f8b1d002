"""What `fetch` and `crawl` share: their options, and how they print or save a page."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import click

from reliableweb._errors import WebError

from .support import budget_option, complain, describe, show, show_json

if TYPE_CHECKING:
    from reliableweb._client.client import Client
    from reliableweb._models import Page

    from .folder.files import Folder

_GONE = (404, 410)
_URL_CHARS = 200

output_option = click.option(
    "--output", "-o", type=click.Path(file_okay=False), metavar="DIR", help="Write one markdown file a page here."
)


def page_options(command: Callable[..., None]) -> Callable[..., None]:
    options = [
        click.option("--links/--no-links", "include_links", default=None, help="Keep links in the markdown."),
        click.option("--whole-page", is_flag=True, help="Keep menus, footers and the like."),
        click.option("--reader", "readers", multiple=True, help="Use only this route, such as direct. Repeatable."),
        budget_option,
    ]
    for option in reversed(options):
        command = option(command)
    return command


class PagePrinter:
    """`alone` says that there is just one page, which then needs no URL before it."""

    def __init__(self, *, as_json: bool, alone: bool) -> None:
        self.failed = 0
        self._as_json = as_json
        self._alone = alone

    def show(self, url: str, outcome: Page | WebError) -> None:
        if self._as_json and isinstance(outcome, WebError):
            show_json({"requested": url, "error": outcome.to_dict()})
        elif self._as_json:
            show_json({"requested": url, **outcome.to_dict()})
        if isinstance(outcome, WebError) or not outcome.ok:
            self.failed += 1
            prefix = "" if self._alone else f"{url[:_URL_CHARS]}: "
            complain(prefix + _describe_failure(outcome))
        elif not self._as_json:
            self._show_page(url, outcome)

    def _show_page(self, url: str, page: Page) -> None:
        if not self._alone:
            show(f"==> {url} <==", bold=True)
        if page.title and not page.markdown.startswith("# "):
            show(f"# {page.title}\n")
        show(page.markdown)
        if not self._alone:
            show()
        if page.truncated:
            _warn_of_cut("the page" if self._alone else url)


def shape_of(client: Client, arguments: Mapping[str, Any]) -> str:
    """What must be the same for a page of an earlier run to serve again."""
    include_links = arguments["include_links"]
    if include_links is None:
        include_links = client.include_links
    return f"main_content={arguments['main_content']} include_links={include_links}"


def save_outcome(folder: Folder, url: str, outcome: Page | WebError) -> None:
    """A page that fails keeps its file from an earlier run, unless the server says that it has gone."""
    if not isinstance(outcome, WebError):
        if outcome.ok:
            folder.save(url, outcome)
            if outcome.truncated and not outcome.unchanged:
                _warn_of_cut(url)
            return
        if outcome.status in _GONE and folder.remove(url):
            return
    folder.counts["failed"] += 1
    complain(f"{url[:_URL_CHARS]}: {_describe_failure(outcome)}")


def show_counts(counts: Mapping[str, int], as_json: bool, **more: Any) -> None:
    if as_json:
        show_json({**counts, **more})
    else:
        show(", ".join(f"{count} {outcome}" for outcome, count in counts.items()))


def _warn_of_cut(name: str) -> None:
    complain(f"warning: {name[:_URL_CHARS]} was cut short; see the limits among the settings.")


def _describe_failure(outcome: Page | WebError) -> str:
    from reliableweb._providers.calls import explain

    if isinstance(outcome, WebError):
        return describe(outcome)
    return f"no readable page: {explain(outcome.attempts)}. Add --json to see what was sent."
