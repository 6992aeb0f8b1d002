"""`reliableweb extract`."""

from __future__ import annotations

from pathlib import PurePath
from typing import BinaryIO

import click

from reliableweb._errors import WebError

from .support import budget_option, complain, errors_as_json, json_option, show, show_json

# A file's name settles only what its bytes leave open: whether tags in a text are HTML.
_TYPES_BY_SUFFIX = {
    ".htm": "text/html",
    ".html": "text/html",
    ".md": "text/markdown",
    ".markdown": "text/markdown",
    ".csv": "text/csv",
    ".tsv": "text/csv",
    ".json": "application/json",
    ".txt": "text/plain",
    ".rst": "text/plain",
    ".xml": "application/xml",
}


@click.command()
@click.argument("file", type=click.File("rb"), default="-")
@click.option("--url", default="", help="Where the file came from, to make its links absolute. It is not fetched.")
@click.option("--links/--no-links", "include_links", default=False, help="Keep links in the markdown.")
@click.option("--whole-page", is_flag=True, help="Keep menus, footers and the like.")
@budget_option
@json_option
def extract_command(
    file: BinaryIO, url: str, include_links: bool, whole_page: bool, budget: float | None, as_json: bool
) -> None:
    """Print a local file as markdown.

    FILE may be HTML, text, a feed, a PDF or an Office file. Without FILE, or with -, reads standard input.
    """
    from reliableweb._client.client import Client
    from reliableweb._content.extraction import MAX_BINARY_BYTES

    if file.isatty():
        raise click.UsageError("Give a file, or pipe one in.")
    data = file.read(MAX_BINARY_BYTES + 1)
    if not data:
        raise click.ClickException("The input is empty.")
    content_type = _TYPES_BY_SUFFIX.get(PurePath(str(getattr(file, "name", ""))).suffix.lower(), "")
    try:
        with errors_as_json(as_json), Client() as client:
            document = client.extract(
                data, url, not whole_page, include_links, content_type=content_type, budget=budget
            )
    except WebError as error:
        # The usual advice is about downloads.
        raise click.ClickException(f"{error.code}: {error}.") from error

    if as_json:
        show_json(document.to_dict())
        return
    if not document.markdown:
        raise click.ClickException("The file holds no text to read.")
    if document.title and not document.markdown.startswith("# "):
        show(f"# {document.title}\n")
    show(document.markdown)
    if document.truncated:
        complain("warning: some of the text is missing: the file is too large or slow, or has unreadable pages.")
