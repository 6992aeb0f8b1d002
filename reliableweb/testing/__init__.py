"""A fake web for offline tests. With pytest it is also the fixture `fake_web`."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._web import Call, FakeWeb

__all__ = ["Call", "FakeWeb"]

if not TYPE_CHECKING:
    # pytest imports this package for its plugin at every start, also in projects that never use the fixture.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from . import _web

        return getattr(_web, name)
