"""The command line. Commands import the library inside their callbacks, so that `--help` stays quick."""

from __future__ import annotations

import io
import logging
import sys
from typing import NoReturn

import click

from .._errors import WebError
from .._version import VERSION
from . import dsh, fetch, keys, mcp, providers, search
from .support import complain, describe


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="reliableweb")
def cli() -> None:
    """Free web search and page fetching. Settings come from RELIABLEWEB_<NAME> variables."""


for _command in (search.search, search.research, fetch.fetch, providers.status, providers.verify, keys.keys):
    cli.add_command(_command)
cli.add_command(mcp.command, "mcp")
cli.add_command(dsh.command, "dsh")


def _is_new(message: str, said: set[str]) -> bool:
    is_new = message not in said
    said.add(message)
    return is_new


def main() -> NoReturn:
    """Exits with 0, with 1 if the work failed, or with 2 if the command was mistyped."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    handler, said = logging.StreamHandler(), set[str]()
    handler.addFilter(lambda record: _is_new(record.getMessage(), said))  # a command may build several clients
    logging.basicConfig(format="reliableweb: warning: %(message)s", handlers=[handler])
    # What these would say is in the command's own output, or is of no use on a terminal.
    for name in ("reliableweb.health", "urllib3"):
        logging.getLogger(name).setLevel(logging.ERROR)
    try:
        sys.exit(cli.main(prog_name="reliableweb", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(2)
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "reliableweb"
        complain(f"{error.format_message()} See {command} --help.")
        sys.exit(2)
    except click.ClickException as error:
        complain(error.format_message())
    except WebError as error:
        complain(describe(error))
    except click.Abort:
        sys.exit(130)
    sys.exit(1)
