"""A failed call as a model gets it: our words first, then in an envelope those that may come from the web."""

from __future__ import annotations

import logging
import math
import re

from reliableweb import _errors
from reliableweb._models import Attempt, Page, part_of_page
from reliableweb._output.envelope import NOTICE, clip, envelope, one_line

from ._catalog import FETCH

log = logging.getLogger("reliableweb")

_LINE_CHARS = 300
_DETAIL_CHARS = 400
_ERROR_PAGE_CHARS = 1500
_STATUS = re.compile(r"[0-9]{3}(?=[: ]|$)")
_CAUSES: dict[type[_errors.WebError], str] = {
    _errors.InvalidURL: "the URL is not valid. Give a full http or https URL.",
    _errors.BlockedURL: "the URL is blocked. Do not try it again; use another source.",
    _errors.TooManyRedirects: "too many redirects. Use another source.",
    _errors.FetchTimeout: "it timed out. Try once more, or use another source.",
    _errors.TooLarge: "the document is too large. Use another source.",
    _errors.UnsupportedContentType: "the URL holds no text to read. Use another source.",
}


def failure_text(tool_name: str, error: Exception) -> str:
    opening = f"{tool_name.replace('_', ' ')} failed: "
    if not isinstance(error, _errors.WebError):
        log.error("%s failed unexpectedly.", tool_name, exc_info=error)
        return f"{opening}an internal error ({type(error).__name__}). Say that it failed."
    if isinstance(error, _errors.InvalidArgument | _errors.Aborted):
        return opening + one_line(str(error), _LINE_CHARS)
    # A redirect's host and an error's body are a stranger's words.
    details = envelope("error", clip(str(error), _DETAIL_CHARS))
    way_out = "use another source" if tool_name == FETCH.name else "say that it failed"
    return f"{opening}{_CAUSES.get(type(error)) or _nobody_answered(error, way_out)}\n{NOTICE}\n{details}"


def failed_page_text(page: Page, max_chars: int) -> str:
    """Only the beginning of an error page is worth a model's attention."""
    text = clip(page.markdown, min(_ERROR_PAGE_CHARS, max_chars // 4))
    return f"web fetch failed: {part_of_page(page, text, '', max_chars)}"


def _nobody_answered(error: _errors.WebError, way_out: str) -> str:
    endings = one_line("; ".join(map(_ending, error.attempts)), _LINE_CHARS) or "no answer"
    if error.retry_after:
        return f"{endings}. Try again in {math.ceil(error.retry_after)} s, or {way_out}."
    return f"{endings}. {'Try once more, or' if error.retryable else 'Do not try again;'} {way_out}."


def _ending(attempt: Attempt) -> str:
    status = _STATUS.match(attempt.detail)
    return f"{attempt.provider}{f' {status[0]}' if status else ''}: {attempt.outcome}"
