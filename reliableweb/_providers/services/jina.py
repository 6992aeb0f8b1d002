"""Jina Reader. Without a key it allows 20 pages a minute."""

from __future__ import annotations

import re
from typing import Any

from reliableweb._core.dates import parse_date
from reliableweb._models import Outcome
from reliableweb._providers.base import Failure, Reader, Rendering, Reply, Request, Target

_TARGET_ERROR = re.compile(r"Target URL returned error (\d+)")
_TEXT_FIELDS = {"Title": "title", "URL Source": "url", "Published Time": "publishedTime", "Warning": "warning"}


def _read_text(text: str) -> dict[str, str]:
    head, content = text.split("Markdown Content:", 1)
    page = {"content": content}
    for label, _, value in (line.partition(": ") for line in head.split("\n")):
        if name := _TEXT_FIELDS.get(label):
            page[name] = f"{page.get(name, '')} {value}".strip()
    return page


class JinaReader(Reader):
    name = "jina"
    key_variables = ("JINA_API_KEY",)

    def request(self, target: Target) -> Request:
        headers = {
            "Authorization": self.bearer,
            "X-Timeout": str(min(max(1, int(target.seconds)), 19)),  # from 20 up it waits for the network to go idle
            "X-Retain-Images": "none",
            "X-Respond-With": None if target.main_content else "markdown",
            "DNT": "1",
        }
        return Request("POST", "https://r.jina.ai/", json={"url": target.url}, headers=headers)

    def explain(self, reply: Reply) -> Failure:
        failure, body = super().explain(reply), reply.fields()
        if reply.status in (422, 451) or "SecurityCompromiseError" in reply.text[:500]:
            return Failure(Outcome.TARGET_ERROR, failure.detail)
        return Failure(failure.outcome, failure.detail, body.get("retryAfter"))

    def parse(self, reply: Reply) -> Rendering:
        page: dict[str, Any] = reply.fields().get("data") or _read_text(reply.text)
        warning = page.get("warning") or ""
        status = int(found[1]) if (found := _TARGET_ERROR.search(warning)) else page.get("httpStatus") or 200
        if status >= 400:
            raise Failure(Outcome.TARGET_ERROR, f"the page answered {status}")
        if "requiring CAPTCHA" in warning:
            raise Failure(Outcome.TARGET_ERROR, "the page asks for a CAPTCHA")
        published = parse_date(page.get("publishedTime"))
        return Rendering(page["content"], page.get("url"), page.get("title"), page.get("description"), published)
