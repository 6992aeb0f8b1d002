"""What the commands share: their client, and output in which web text cannot drive the terminal."""

from __future__ import annotations

import itertools
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

import click

from reliableweb._errors import WebError
from reliableweb._output.terminal import inert

if TYPE_CHECKING:
    from reliableweb._client.client import Client

T = TypeVar("T")

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")
budget_option = click.option("--budget", type=float, metavar="SECONDS", help="Give up after this long.")

_BAR_WIDTH = 30
_LIMITS = ("rate_limit", "quota", "auth", "cooling")
_ADVICE = {
    "WEB_FETCH_TIMEOUT": "Try a larger --budget.",
    "WEB_PROVIDER_ERROR": "Check the network and any proxy; reliableweb verify tests each provider.",
    "WEB_UNSUPPORTED_CONTENT_TYPE": "Use a downloader such as curl for it.",
    "WEB_FETCH_TOO_LARGE": "Raise that limit with its RELIABLEWEB_<NAME> variable.",
    "WEB_REDIRECT_BLOCKED": "Raise that limit with RELIABLEWEB_FETCH_MAX_REDIRECTS.",
}


class Group(click.Group):
    """Without a command it shows its help and exits with 2. Click does that itself only from 8.2 on."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args and not ctx.resilient_parsing:
            click.echo(ctx.get_help(), err=True)
            ctx.exit(2)
        return super().parse_args(ctx, args)


def open_client(**settings: Any) -> Client:
    """A client whose cache and cooldowns outlast the command, unless the user has chosen a store."""
    from platformdirs import user_cache_path

    from reliableweb._client.client import Client

    if not os.environ.get("RELIABLEWEB_STATE"):
        settings.setdefault("state", f"sqlite:///{user_cache_path('reliableweb') / 'state.sqlite3'}")
    return Client(**settings)


def show(text: str = "", **style: Any) -> None:
    """Print text, in colour only on a terminal."""
    text = inert(text)
    if style and not os.environ.get("NO_COLOR"):
        text = click.style(text, **style)
    click.echo(text)


def show_json(value: Any) -> None:
    click.echo(json.dumps(value))


def show_table(lines: Sequence[str]) -> None:
    header, *rows = lines
    show(header, bold=True)
    for row in rows:
        show(row)


def complain(message: str) -> None:
    click.echo(f"reliableweb: {inert(' '.join(message.split()))}", err=True)


def describe(error: WebError) -> str:
    return f"{error.code}: {str(error).rstrip('.')}. {_advice(error)}".rstrip()


def _advice(error: WebError) -> str:
    if error.code == "WEB_PROVIDER_ERROR":
        if not error.attempts and not error.retryable:
            return ""  # nobody could be asked, and the message says why
        if error.attempts and all(attempt.outcome in _LIMITS for attempt in error.attempts):
            return "Add or check a key with reliableweb keys; reliableweb status shows how long each rests."
    return _ADVICE.get(error.code, "")


@contextmanager
def errors_as_json(as_json: bool) -> Iterator[None]:
    try:
        yield
    except WebError as error:
        if as_json:
            show_json({"error": error.to_dict()})
        raise


@contextmanager
def working(label: str) -> Iterator[None]:
    """Show a line on a terminal's standard error, and take it away again."""
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield
        return
    click.echo(f"{label}\r", err=True, nl=False)  # a warning that comes meanwhile writes over it
    try:
        yield
    finally:
        click.echo("\r\x1b[K", err=True, nl=False)


def with_progress(items: Iterable[T], total: int | Callable[[int], int] | None, label: str) -> Iterator[T]:
    """Show a bar while the next item is awaited. Unlike click's, it is gone while the caller prints.

    A `total` that is still growing is a function of the number of items that are done.
    """
    source = iter(items)
    for done in itertools.count():
        expected = total(done) if callable(total) else total
        with working(_progress_line(label, done, expected)):
            taken = list(itertools.islice(source, 1))
        if not taken:
            return
        yield taken[0]


def _progress_line(label: str, done: int, total: int | None) -> str:
    if total == 1:
        return label
    if not total:
        return f"{label} {done} done"
    filled = "#" * (_BAR_WIDTH * done // total)
    return f"{label} [{filled.ljust(_BAR_WIDTH, '-')}] {done}/{total}"
