"""Convert plain text, markdown, JSON, XML or CSV, which all pass through as they are."""

from __future__ import annotations

from collections.abc import Iterator

from reliableweb._content.decoding import decode_text
from reliableweb._content.invisible import visible_text
from reliableweb._content.jobs import Checkpoint, Converted, Job
from reliableweb._models import Document


def convert(job: Job, checkpoint: Checkpoint) -> Iterator[Converted]:
    yield Converted(Document(markdown=visible_text(decode_text(job.data, job.content_type))))
