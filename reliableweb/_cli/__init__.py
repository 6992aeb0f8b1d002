"""The command line. Commands import the library inside their callbacks, so that `--help` stays quick."""

from __future__ import annotations

import io
import logging
import sys
from contextlib import suppress
from typing import NoReturn

import click

from reliableweb._errors import WebError
from reliableweb._version import VERSION

from .dsh import dsh_group
from .fetch import fetch_command
from .keys import keys_group
from .mcp import mcp_command
from .providers import status_command, verify_command
from .search import research_command, search_command
from .support import complain, describe

_COMMANDS = (search_command, research_command, fetch_command, status_command, verify_command, mcp_command)


@click.group(commands=[*_COMMANDS, keys_group, dsh_group], context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="reliableweb")
def cli() -> None:
    """Free web search and page fetching. Settings come from RELIABLEWEB_<NAME> variables."""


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
        message = error.format_message()
        complain(f"{message}{'' if message.endswith(('.', '?')) else '.'} See {command} --help.")
        sys.exit(2)
    except click.ClickException as error:
        complain(error.format_message())
    except WebError as error:
        complain(describe(error))
    except OSError as error:  # such as a full disk; click has seen to a closed pipe
        complain(f"{error.strerror or error}.")
        with suppress(OSError):  # or Python would try the rest of the output again at exit
            sys.stdout.close()
    except click.Abort:
        sys.exit(130)
    sys.exit(1)
