"""The pytest plugin, found through its entry point."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from ._web import FakeWeb


@pytest.fixture
def fake_web() -> Iterator[FakeWeb]:
    """A `FakeWeb` that every reliableweb client uses in place of the real one during the test."""
    from ._web import FakeWeb

    with FakeWeb() as web:
        yield web
