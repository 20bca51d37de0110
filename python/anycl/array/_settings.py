"""Sets a context variable for a `with` block, and so for one thread or asyncio task."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any


@contextmanager
def setting(variable: ContextVar[Any], value: Any, target: Any = None) -> Iterator[Any]:
    """Gives the variable this value until the block ends. The block's `as` gets `target`."""
    token = variable.set(value)
    try:
        yield target
    finally:
        variable.reset(token)
