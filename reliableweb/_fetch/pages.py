"""From what a host or a reader sent to a `Page`, and whether that page is worth reading."""

from __future__ import annotations

import io
from dataclasses import dataclass, replace
from typing import NamedTuple

from reliableweb._content.decoding import decode_text, html_as_utf8
from reliableweb._content.html_page import read_html
from reliableweb._content.invisible import visible_text
from reliableweb._content.walls.detection import announces_challenge, judge_rendering
from reliableweb._core.deadline import Deadline
from reliableweb._core.pool import Pool
from reliableweb._core.process import import_lock
from reliableweb._core.redaction import safe_detail
from reliableweb._errors import UnsupportedContentType
from reliableweb._models import Document, Outcome, Page
from reliableweb._net.urls import Url
from reliableweb._providers.base import Rendering
from reliableweb._settings.settings import Settings

from .direct import Download
from .shape import Shape

REFUSALS = (401, 403, 406, 429, 451, 503)
# A PDF stops this long before the budget does, so that the pages read so far can still be returned.
_PDF_MARGIN_SECONDS = 0.15
_OWN_THREAD_BYTES = 600_000


class Verdict(NamedTuple):
    """`OK`, `TARGET_ERROR` for a definite error status, or the reason to turn to a reader."""

    page: Page
    outcome: Outcome
    may_cache: bool = True


@dataclass(frozen=True)
class Converter:
    settings: Settings
    pool: Pool

    def from_download(self, download: Download, shape: Shape, deadline: Deadline, *, in_batch: bool) -> Verdict | str:
        """The page, or the URL to which it forwards by a meta refresh."""
        if download.kind != "pdf" and len(download.body) < _OWN_THREAD_BYTES:
            return self._convert(download, shape, deadline)
        # On another thread, because a single step can take a second and cannot be interrupted.
        converting = self.pool.submit(self._convert, download, shape, deadline)
        while not deadline.wait([converting]):
            deadline.check()
        return converting.result()

    def close(self) -> None:
        """Nothing is held between conversions."""

    def _convert(self, download: Download, shape: Shape, deadline: Deadline) -> Verdict | str:
        is_success, html, wall = 200 <= download.status < 300, None, None
        if download.kind == "html":
            html = html_as_utf8(download.body, download.content_type)
            document, wall, forward = read_html(
                html, str(download.url), download.status, **shape._asdict(), checkpoint=deadline.check
            )
            if forward:
                return forward
        elif download.kind == "text":
            document = Document(markdown=visible_text(decode_text(download.body, download.content_type)))
        elif not is_success:
            document = Document(markdown="")
        elif download.kind == "pdf":
            document = self._read_pdf(download.body, deadline)
        else:
            declared = safe_detail(download.content_type.partition(";")[0][:80]) or "no type"
            raise UnsupportedContentType(f"the page is not HTML, text or PDF (served as {declared})")
        outcome = _judge(download, document, wall)
        page = Page(
            **vars(self._cut(document, download.truncated)),
            url=str(download.url),
            status=download.status,
            ok=outcome is Outcome.OK,
            html=None if html is None else _beginning(html, self.settings.max_html_chars),
            kind=download.kind or "text",
            content_type=download.content_type,
        )
        is_hurried = download.kind == "pdf" and deadline.left() <= _PDF_MARGIN_SECONDS
        return Verdict(
            page, outcome, not is_hurried and "no-store" not in download.headers.get("Cache-Control", "").lower()
        )

    def from_rendering(self, rendering: Rendering, url: Url, reader: str, shape: Shape) -> Verdict:
        text = rendering.markdown[: 4 * self.settings.max_content_chars]
        with import_lock:
            from reliableweb._content.markdown.unlink import without_links
        # Spaces at the very start may be the indentation of code.
        markdown = visible_text(text if shape.include_links else without_links(text)).rstrip().lstrip("\r\n")
        document = Document(
            markdown=markdown.encode(errors="replace").decode(),
            title=_line(rendering.title),
            description=_line(rendering.description),
            published=rendering.published,
        )
        outcome = judge_rendering(document)
        # Readers are asked for one character more than is kept, so that a cut of theirs shows.
        was_cut = len(rendering.markdown) == self.settings.max_content_chars + 1 or len(text) < len(rendering.markdown)
        fields = vars(self._cut(document, was_cut))
        page = Page(**fields, url=str(url), status=200, ok=True, kind="text", content_type="text/markdown", via=reader)
        return Verdict(page, outcome)

    def _cut(self, document: Document, already: bool) -> Document:
        if already or len(document.markdown) > self.settings.max_content_chars:
            return replace(document, markdown=document.markdown[: self.settings.max_content_chars], truncated=True)
        return document

    def _read_pdf(self, data: bytes, deadline: Deadline) -> Document:
        def should_stop() -> bool:
            return deadline.left() <= _PDF_MARGIN_SECONDS or deadline.cancelled()

        with import_lock:
            from reliableweb._content.documents.pdf import read_pdf
        document = read_pdf(data, max_chars=self.settings.max_content_chars, should_stop=should_stop)
        if not document.markdown and should_stop():
            deadline.check_cancel()
            raise deadline.overdue()
        return document


def _beginning(html: bytes, chars: int) -> str:
    return io.TextIOWrapper(io.BytesIO(html), "utf-8-sig", "replace", newline="").read(chars)


def _judge(download: Download, document: Document, wall: Outcome | None) -> Outcome:
    status = download.status
    if wall is Outcome.CHALLENGE or announces_challenge(download.headers):
        return Outcome.CHALLENGE
    if not 200 <= status < 300:
        return Outcome.REFUSED if status in REFUSALS else Outcome.TARGET_ERROR
    is_scan = download.kind == "pdf" and not document.markdown.strip()
    return wall or (Outcome.EMPTY if is_scan else Outcome.OK)


def _line(text: object) -> str | None:
    return " ".join(visible_text(text[:1000]).split()) or None if isinstance(text, str) else None
