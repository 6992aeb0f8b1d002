"""Dates as services and pages write them."""

from __future__ import annotations

import re
from datetime import datetime, timezone
from email.utils import parsedate_to_datetime

# Before Python 3.11, `fromisoformat` takes neither "Z", nor "+0100", nor most lengths of fraction.
_ISO = re.compile(
    r"(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?)(?:[.,]\d+)? ?(?:([+-]\d\d):?(\d\d)?)?)?", re.ASCII | re.IGNORECASE
)


def parse_date(value: object) -> datetime | None:
    """An aware datetime from ISO 8601, an HTTP date or Unix seconds; None for anything else. No zone means UTC."""
    try:
        if isinstance(value, int | float) and not isinstance(value, bool):
            return datetime.fromtimestamp(value, timezone.utc)
        if not isinstance(value, str):
            return None
        if iso := _ISO.match(value.strip()):
            day, clock, hours, minutes = iso.groups()
            return datetime.fromisoformat(f"{day}T{clock or '00:00'}{hours or '+00'}:{minutes or '00'}")
        moment = parsedate_to_datetime(value)
    except (ValueError, OverflowError, OSError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=timezone.utc)
