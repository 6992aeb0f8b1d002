"""The record of one fetch in progress."""

from __future__ import annotations

from dataclasses import dataclass, field

from reliableweb._core.deadline import Deadline
from reliableweb._models import Attempt
from reliableweb._net.urls import Url

from .options import FetchOptions


@dataclass
class Job:
    options: FetchOptions
    deadline: Deadline
    # The URL that was asked for, and each one to which it has led.
    chain: list[Url]
    attempts: list[Attempt] = field(default_factory=list)
    # Set from when robots.txt is asked for until it has allowed the hop.
    robots_unknown: bool = False

    @property
    def url(self) -> Url:
        return self.chain[-1]
