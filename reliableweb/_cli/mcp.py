"""`reliableweb mcp`."""

from __future__ import annotations

import click

from .support import open_client


@click.command()
@click.option("--research", is_flag=True, help="Offer web_research too.")
def mcp_command(research: bool) -> None:
    """Serve web_search and web_fetch to an MCP client, over stdio."""
    import signal

    try:
        from reliableweb.contrib.mcp import serve
    except ImportError as error:
        if (error.name or "").partition(".")[0] != "mcp":
            raise
        raise click.ClickException("This needs the mcp package, version 2: pip install 'reliableweb[mcp]'") from None
    # The transport reads on a thread that an exception cannot stop, so Ctrl-C would wait for one more line.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with open_client() as client:
        serve(client, research=research)
