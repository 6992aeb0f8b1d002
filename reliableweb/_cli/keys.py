"""`reliableweb keys`. A key is never an argument, where shell history and `ps` would show it, and is never printed."""

from __future__ import annotations

import os
import sys
from typing import Any

import click

from .._keys import KEY_VARIABLES, decode_key_file, find_keys, own_key_file, read_key
from .support import json_option, open_client, show, show_json, show_table


class _Service(click.Choice[str]):
    def get_invalid_choice_message(self, value: Any, ctx: click.Context | None) -> str:
        return "it is none of these services."  # what was typed may be the key


_service = click.argument("service", type=_Service(list(KEY_VARIABLES), case_sensitive=False))


@click.group()
def keys_group() -> None:
    """Store, list and remove API keys."""


def _source(service: str) -> str | None:
    from .._settings import read_settings

    return next((source for source, _ in find_keys(service, read_settings({})[0].api_keys or {})), None)


def _readiness(service: str) -> str:
    state = open_client().status().get(service)
    if state is None:
        return f"{service} is not among the configured engines and readers."
    words = {"ready": "is ready", "cooling": f"is resting: {state.reason}", "no_key": "has no key and is not used"}
    return f"{service} {words[state.state]}."


@keys_group.command("set", context_settings={"allow_extra_args": True})
@_service
@click.pass_context
def set_key(context: click.Context, service: str) -> None:
    """Store a key, read from a hidden prompt or standard input."""
    import tempfile

    if context.args:
        raise click.UsageError("Nothing was stored: give only the service, then type or pipe in the key.")
    if sys.stdin.isatty():
        text = click.prompt(f"Key for {service}", hide_input=True, err=True)
    else:
        text = decode_key_file(sys.stdin.buffer)
    try:
        key = read_key(text)
    except ValueError as error:
        raise click.ClickException(f"Nothing was stored: {error}.") from None
    if key is None:
        raise click.ClickException("Nothing was stored: the key is empty.")
    path = own_key_file(service)
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Made with mode 600 and renamed, so the key is never readable by others and the old one never half gone.
        with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
            draft.write(f"{key}\n")
        os.replace(draft.name, path)
    except OSError as error:
        raise click.ClickException(f"Cannot write {path}: {error.strerror}.") from None
    show(f"Stored in {path}. {_readiness(service)}")
    if (source := _source(service)) != str(path):
        show(f"It is not used as long as {source or 'api_keys'} takes precedence.")


@keys_group.command("list")
@json_option
def list_keys(as_json: bool) -> None:
    """Show where each service's key comes from."""
    sources = {service: _source(service) for service in KEY_VARIABLES}
    if as_json:
        show_json(sources)
    else:
        show_table(("service", "key from"), [(service, source or "no key") for service, source in sources.items()])


@keys_group.command()
@_service
def remove(service: str) -> None:
    """Delete a key that `keys set` stored."""
    path = own_key_file(service)
    try:
        path.unlink()
    except OSError as error:
        raise click.ClickException(f"Cannot remove {path}: {error.strerror}. See reliableweb keys list.") from None
    show(f"Removed {path}. {_readiness(service)}")
    if source := _source(service):
        show(f"It still has a key from {source}.")
