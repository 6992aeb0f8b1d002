"""Pieces of HTML as markdown, and that markdown as a CommonMark renderer reads it."""

from lxml.html import fragment_fromstring
from markdown_it import MarkdownIt

from reliableweb import extract

URL = "https://shore.example/guide/pools"
RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def markdown(body, **options):
    return extract(f"<html><body>{body}</body></html>", URL, main_content=False, **options).markdown


def rendered(body, **options):
    return fragment_fromstring(RENDERER.render(markdown(body, **options)), create_parent=True)
