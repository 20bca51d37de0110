"""The list that `Array.events` returns."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Self, SupportsIndex

from anycl import _core
from anycl._runtime.events import Event


class EventList(list[Event]):
    """A snapshot of an array's pending writes. Changes to the list are forwarded to the engine."""

    def __init__(self, array: _core.Array) -> None:
        super().__init__(array._events())
        array._watch_events()
        self.array = array
        self._forwarded = list(self)

    def _forward_changes(self) -> None:
        before, self._forwarded = self._forwarded, list(self)
        for event in before:
            if event not in self:
                self.array._forget_event(event)
        for event in self:
            if event not in before:
                self.array.add_event(event)

    def append(self, event: Event, /) -> None:
        """Makes later operations on the array wait for the event."""
        super().append(event)
        self._forward_changes()

    def extend(self, events: Iterable[Event], /) -> None:
        """Makes later operations on the array wait for the events."""
        super().extend(events)
        self._forward_changes()

    def insert(self, index: SupportsIndex, event: Event, /) -> None:
        """Makes later operations on the array wait for the event."""
        super().insert(index, event)
        self._forward_changes()

    def pop(self, index: SupportsIndex = -1, /) -> Event:
        """Removes and returns an event, which later operations then do not wait for."""
        event = super().pop(index)
        self._forward_changes()
        return event

    def remove(self, event: Event, /) -> None:
        """Removes the event, which later operations then do not wait for."""
        super().remove(event)
        self._forward_changes()

    def clear(self) -> None:
        """Removes all events, which later operations then do not wait for."""
        super().clear()
        self._forward_changes()

    def __delitem__(self, index: SupportsIndex | slice, /) -> None:
        super().__delitem__(index)
        self._forward_changes()

    def __setitem__(self, index: Any, value: Any, /) -> None:
        super().__setitem__(index, value)
        self._forward_changes()

    def __iadd__(self, events: Iterable[Event], /) -> Self:  # type: ignore[override, misc]
        super().__iadd__(events)
        self._forward_changes()
        return self
