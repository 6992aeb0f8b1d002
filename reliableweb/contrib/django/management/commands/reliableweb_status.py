"""`manage.py reliableweb_status`."""

from __future__ import annotations

from argparse import ArgumentParser
from contextlib import redirect_stdout
from io import StringIO
from typing import Any

from django.core.management.base import BaseCommand

from reliableweb._cli.providers import show_status
from reliableweb._default import status


class Command(BaseCommand):
    help = "Show which of reliableweb's providers are ready, resting or lacking a key."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="Print JSON, for programs.")

    def handle(self, *_: Any, **options: Any) -> str:
        with redirect_stdout(StringIO()) as output:
            show_status(status(), options["json"])
        return output.getvalue()
