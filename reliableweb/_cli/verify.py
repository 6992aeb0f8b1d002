"""`reliableweb verify`."""

from __future__ import annotations

import time
from typing import Any, NamedTuple

import click

from reliableweb._errors import WebError
from reliableweb._output.terminal import format_seconds, table_lines

from .support import json_option, open_client, show, show_json, show_table, with_progress

_QUERY = "tide pools"
_PAGE = "https://en.wikipedia.org/wiki/Tide_pool"
_VERDICTS = {True: "ok", False: "FAILED", None: "skipped"}


class _Check(NamedTuple):
    """One call to a provider. `passed` is None if it was not made."""

    name: str
    job: str
    passed: bool | None
    seconds: float | None
    detail: str


@click.command()
@click.option("--offline", is_flag=True, help="Show the library at work on built-in stand-ins, with no network.")
@json_option
def verify_command(offline: bool, as_json: bool) -> None:
    """Call each configured provider once, and say which work."""
    if offline:
        checks = _verify_offline(as_json)
    else:
        checks = _verify_live(as_json)
    if as_json:
        show_json(checks)
    failed = [check["name"] for check in checks if check["passed"] is False]
    if failed:
        raise click.ClickException(f"{len(failed)} of {len(checks)} checks failed: {', '.join(failed)}.")
    if not any(check["passed"] for check in checks):
        raise click.ClickException("Nothing was checked: the settings and keys leave no engine and no reader.")


def _verify_offline(as_json: bool) -> list[dict[str, Any]]:
    from reliableweb.testing._tour import offline_tour

    checks = offline_tour()
    if not as_json:
        for check in checks:
            show(f"{_VERDICTS[check.passed]:7}{check.name}", fg="green" if check.passed else "red")
            for line in check.detail.splitlines():
                show(f"       {line}".rstrip())
    return [{"name": check.name, "passed": check.passed, "detail": check.detail} for check in checks]


def _verify_live(as_json: bool) -> list[dict[str, Any]]:
    checks = _call_each_provider()
    if not as_json:
        rows = [
            (check.name, check.job, _VERDICTS[check.passed], format_seconds(check.seconds), check.detail)
            for check in checks
        ]
        show_table(table_lines(("provider", "job", "result", "time", "detail"), rows))
    return [check._asdict() for check in checks]


def _call_each_provider() -> list[_Check]:
    from concurrent.futures import as_completed

    from reliableweb._client.providers import build_providers, how_to_add_key
    from reliableweb._core.pool import Pool
    from reliableweb._providers.registry import KNOWN_PROVIDERS
    from reliableweb._settings.reading import read_settings

    open_client()  # for its warnings about the settings, even if they leave nothing to check
    settings, _ = read_settings({}, KNOWN_PROVIDERS)
    providers = build_providers(settings)
    readers = [name for name in settings.readers if name not in providers.lacking_keys]
    pool = Pool("verify")
    running = [pool.submit(_check, engine.name, "search") for engine in providers.engines]
    running += [pool.submit(_check, name, "fetch") for name in readers]
    for _done in with_progress(as_completed(running), len(running), "Checking"):
        pass
    skipped = [_Check(name, "", None, None, f"no key: {how_to_add_key(name)}") for name in providers.lacking_keys]
    return [future.result() for future in running] + skipped


def _check(name: str, job: str) -> _Check:
    start = time.monotonic()
    try:
        if job == "search":
            passed, detail = _try_engine(name)
        else:
            passed, detail = _try_reader(name)
    except WebError as error:
        passed, detail = False, str(error)
    return _Check(name, job, passed, time.monotonic() - start, detail)


def _try_engine(name: str) -> tuple[bool, str]:
    # State in memory: neither a cached answer nor an old cooldown may stand in for the provider.
    found = open_client(state="memory://", engines=[name]).search(_QUERY)
    return len(found) > 0, f"{len(found)} results"


def _try_reader(name: str) -> tuple[bool, str]:
    from reliableweb._providers.calls import explain

    page = open_client(state="memory://").fetch(_PAGE, readers=[name])
    if page.ok:
        return True, f"{len(page.markdown):,} characters"
    return False, explain(page.attempts)
