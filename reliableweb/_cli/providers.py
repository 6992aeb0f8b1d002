"""`reliableweb status` and `reliableweb verify`."""

from __future__ import annotations

import time
from typing import Any

import click

from reliableweb._errors import WebError
from reliableweb._output.terminal import format_seconds, status_lines, table_lines

from .support import json_option, open_client, show, show_json, show_table, with_progress

_QUERY = "tide pools"
_PAGE = "https://en.wikipedia.org/wiki/Tide_pool"


@click.command()
@json_option
def status_command(as_json: bool) -> None:
    """Show which providers are ready, resting or lacking a key."""
    statuses = {name: status.to_dict() for name, status in open_client().status().items()}
    if as_json:
        show_json(statuses)
    else:
        show_table(status_lines(statuses))


@click.command()
@click.option("--offline", is_flag=True, help="Show the library at work on built-in stand-ins, with no network.")
@json_option
def verify_command(offline: bool, as_json: bool) -> None:
    """Call each configured provider once, and say which work."""
    checks = _offline_checks(as_json) if offline else _live_checks(as_json)
    if as_json:
        show_json(checks)
    if failed := [check["name"] for check in checks if check["passed"] is False]:
        raise click.ClickException(f"{len(failed)} of {len(checks)} checks failed: {', '.join(failed)}.")
    if not any(check["passed"] for check in checks):
        raise click.ClickException("Nothing was checked: the settings and keys leave no engine and no reader.")


def _offline_checks(as_json: bool) -> list[dict[str, Any]]:
    from reliableweb.testing._tour import offline_tour

    checks = offline_tour()
    for check in () if as_json else checks:
        show(f"{'ok' if check.passed else 'FAILED':7}{check.name}", fg="green" if check.passed else "red")
        for line in check.detail.splitlines():
            show(f"       {line}".rstrip())
    return [{"name": check.name, "passed": check.passed, "detail": check.detail} for check in checks]


def _live_checks(as_json: bool) -> list[dict[str, Any]]:
    from concurrent.futures import as_completed

    from reliableweb._client.providers import build_providers, how_to_add_key
    from reliableweb._core.pool import Pool
    from reliableweb._providers.registry import KNOWN_PROVIDERS
    from reliableweb._settings.reading import read_settings

    open_client()  # for its warnings about the settings, even if they leave nothing to check
    settings, _ = read_settings({}, KNOWN_PROVIDERS)
    providers, pool = build_providers(settings), Pool("verify")
    routes = [name for name in settings.readers if name not in providers.lacking_keys]
    running = [pool.submit(_check, engine.name, "search") for engine in providers.engines]
    running += [pool.submit(_check, name, "fetch") for name in routes]
    for _done in with_progress(as_completed(running), len(running), "Checking"):
        pass
    checks = [future.result() for future in running]
    checks += [
        {"name": name, "job": "", "passed": None, "seconds": None, "detail": f"no key: {how_to_add_key(name)}"}
        for name in providers.lacking_keys
    ]
    if not as_json:
        verdicts = {True: "ok", False: "FAILED", None: "skipped"}
        rows = [(c["name"], c["job"], verdicts[c["passed"]], format_seconds(c["seconds"]), c["detail"]) for c in checks]
        show_table(table_lines(("provider", "job", "result", "time", "detail"), rows))
    return checks


def _check(name: str, job: str) -> dict[str, Any]:
    from reliableweb._providers.calls import explain

    # A memory of its own: neither a cached answer nor an old cooldown may stand in for the provider.
    client = open_client(state="memory://", engines=[name] if job == "search" else None)
    start = time.monotonic()
    try:
        if job == "search":
            found = client.search(_QUERY)
            passed, detail = len(found) > 0, f"{len(found)} results"
        else:
            page = client.fetch(_PAGE, readers=[name])
            passed, detail = page.ok, f"{len(page.markdown):,} characters" if page.ok else explain(page.attempts)
    except WebError as error:
        passed, detail = False, str(error)
    return {"name": name, "job": job, "passed": passed, "seconds": time.monotonic() - start, "detail": detail}
